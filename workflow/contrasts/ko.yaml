# Model-written. README.md gives the notation.
words:
  context: 아무도 놀라지 않았다; 회의는 밤늦게까지 이어졌다; 그 뒤의 일은 잘 알려져 있다
  # Every person, food and place ends in a vowel, so that one set of particles fits them all.
  person: 의사; 변호사; 아이; 기자; 요리사; 민수; 지혜; 할머니; 친구; 가수
  verb: 쫓았다/쫓겼다; 밀었다/밀렸다; 안았다/안겼다; 속였다/속았다; 칭찬했다/칭찬받았다; 초대했다/초대받았다
  place: 대구; 광주; 제주; 도쿄; 파리; 시드니
  food: 커피; 우유; 치즈; 포도; 김치; 녹차
  when: 어제; 월요일에; 지난달에; 오늘 아침에
  number: 두/2; 세/3; 다섯/5; 여덟/8; 열/10
  # A subject, an adjective, its synonym, its opposite, and its negation.
  quality: >-
    시험은/어렵다/힘들다/쉽다/어렵지 않다; 방은/깨끗하다/청결하다/더럽다/깨끗하지 않다; 거리는/조용하다/고요하다/시끄럽다/조용하지 않다;
    영화는/지루하다/따분하다/재미있다/지루하지 않다; 호텔은/싸다/저렴하다/비싸다/싸지 않다
exchange changes:
  passives:
    - "{person1}가 {person2}를 {verb}. = {person2}가 {person1}에게 {verb.1}. = {person2}를 {person1}가 {verb}."
    - "{when} {person1}는 {place}에서 {person2}를 {verb}. = {person1}는 {when} {person2}를 {place}에서 {verb}."
  datives:
    - "{person1}는 {person2}에게 편지를 보냈다. = {person2}는 {person1}에게서 편지를 받았다. = {person1}는 편지를 {person2}에게 보냈다."
  directions:
    - "{person}는 {place1}에서 {place2}로 이사했다. = {person}는 {place2}로 {place1}에서 이사했다."
  comparisons:
    - "{person1}는 {person2}보다 빠르다. = {person2}보다 {person1}가 더 빠르다. = {person2}는 {person1}보다 느리다."
exchange keeps:
  conjuncts:
    - "{person}는 {when} {food1}와 {food2}를 주문했다. = {when} {person}는 {food1}와 {food2}를 주문했다. ≠ {person}는 {when} {food1}와 {food2}를 주문하지 않았다."
no exchange:
  negation:
    - "그 {quality} {quality.1}. = 그 {quality} {quality.2}. ≠ 그 {quality} {quality.4}."
  antonyms:
    - "그 {quality} 아주 {quality.1}. = 그 {quality} 매우 {quality.2}. ≠ 그 {quality} 아주 {quality.3}."
  numbers:
    - "{person}는 {number} 시간을 기다렸다. = {person}는 {number.1}시간 동안 기다렸다. ≠ {person}는 {number3} 시간을 기다렸다."
