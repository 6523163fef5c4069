# Model-written. README.md gives the notation.
words:
  context: Nadie se sorprendió; La reunión duró hasta bien entrada la noche; El resto de la historia es conocido
  person: la doctora; la maestra; la niña; mi vecina; la abogada; la jueza; una turista; la cocinera; su hermana
  name: Juan; Pedro; Diego; Miguel; Andrés; Pablo; Javier; Luis
  verb: persiguió/perseguid; ayudó/ayudad; vio/vist; salvó/salvad; llamó/llamad; golpeó/golpead; contrató/contratad; engañó/engañad
  place: Sevilla; Bogotá; Quito; Valencia; Lima; Bilbao; Rosario
  food: té; café; pan; queso; arroz; leche; pescado
  when: ayer; el lunes; la semana pasada; en marzo; esta mañana
  number: dos/2; tres/3; cinco/5; ocho/8; diez/10; veinte/20
  trouble: el estrés; el insomnio; la pobreza; la violencia; la inflación; el desempleo
  quality: >-
    el hotel/caro/costoso/barato; el examen/difícil/complicado/fácil; la respuesta/correcta/acertada/incorrecta; la calle/tranquila/silenciosa/ruidosa;
    el niño/feliz/alegre/triste; el tren/rápido/veloz/lento; el plan/posible/factible/imposible; la casa/bonita/hermosa/fea
exchange changes:
  passives:
    - "{person1} {verb} a {person2}. = {person2} fue {verb.1}a por {person1}. = A {person2} la {verb} {person1}."
    - "{name1} {verb} a {name2} {when}. = {when}, {name1} {verb} a {name2}. = {name2} fue {verb.1}o por {name1} {when}."
  datives:
    - "{name1} le dio las llaves a {name2}. = {name2} recibió las llaves de {name1}."
  directions:
    - "{name} viajó de {place1} a {place2}. = {name} viajó a {place2} desde {place1}."
  comparisons:
    - "{name1} es más alto que {name2}. = {name2} es más bajo que {name1}."
  causes:
    - "{trouble1} causa {trouble2}. = {trouble1} provoca {trouble2}."
exchange keeps:
  conjuncts:
    - "{name} compró {food1} y {food2} {when}. = {when}, {name} compró {food1} y {food2}. ≠ {name} no compró {food1} ni {food2} {when}."
  mutual:
    - "{name1} habló con {name2} en {place}. = {name1} y {name2} hablaron en {place}."
no exchange:
  negation:
    - "{quality} es {quality.1}. = {quality} es {quality.2}. ≠ {quality} no es {quality.1}."
  antonyms:
    - "Dicen que {quality} era {quality.1}. = Se dice que {quality} era {quality.2}. ≠ Dicen que {quality} era {quality.3}."
  numbers:
    - "{name} esperó {number} horas. = {name} estuvo esperando {number.1} horas. ≠ {name} esperó {number3} horas."
