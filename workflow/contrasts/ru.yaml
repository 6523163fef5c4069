# Model-written. README.md gives the notation.
words:
  context: Никто не удивился; Заседание продолжалось до позднего вечера; Остальное хорошо известно
  # Nominative, accusative (and genitive), dative, instrumental.
  person: >-
    врач/врача/врачу/врачом; учитель/учителя/учителю/учителем; сосед/соседа/соседу/соседом; вор/вора/вору/вором; повар/повара/повару/поваром;
    Иван/Ивана/Ивану/Иваном; Борис/Бориса/Борису/Борисом; студент/студента/студенту/студентом; солдат/солдата/солдату/солдатом
  verb: спас/спасён; обманул/обманут; заметил/замечен; нанял/нанят; поймал/пойман; пригласил/приглашён
  place: Москвы/Москву; Казани/Казань; Риги/Ригу; Минска/Минск; Самары/Самару; Омска/Омск
  food: чай; кофе; хлеб; сыр; рис; молоко
  when: вчера; в понедельник; на прошлой неделе; утром
  number: пять/5; шесть/6; восемь/8; десять/10; двадцать/20
  quality: >-
    экзамен/трудный/сложный/лёгкий; ответ/правильный/верный/ошибочный; номер/дешёвый/недорогой/дорогой; фильм/скучный/нудный/интересный;
    поезд/быстрый/скорый/медленный; дом/большой/огромный/маленький
exchange changes:
  passives:
    - "{person1} {verb} {person2.1}. = {person2} был {verb.1} {person1.3}. = {person2.1} {verb} {person1}."
  datives:
    - "{person1} дал {person2.2} ключи. = {person2} получил ключи от {person1.1}. = {person1} дал ключи {person2.2}."
  directions:
    - "{person} переехал из {place1} в {place2.1}. = {person} переехал в {place2.1} из {place1}."
  comparisons:
    - "{person1} старше, чем {person2}. = {person2} моложе, чем {person1}. = {person1} старше {person2.1}."
exchange keeps:
  conjuncts:
    - "{person} купил {food1} и {food2} {when}. = {when} {person} купил {food1} и {food2}. ≠ {person} продал {food1} и {food2} {when}."
no exchange:
  negation:
    - "{person} {verb} {person3.1} {when}. = {when} {person} {verb} {person3.1}. ≠ {person} не {verb} {person3.1} {when}."
  antonyms:
    - "Этот {quality} {quality.1}. = Этот {quality} {quality.2}. ≠ Этот {quality} {quality.3}."
  numbers:
    - "{person} ждал {number} часов. = {person} прождал {number.1} часов. ≠ {person} ждал {number3} часов."
