# Model-written. README.md gives the notation.
words:
  context: Personne ne fut surpris; La réunion a duré jusque tard dans la soirée; La suite est bien connue
  person: le médecin; le professeur; le chien; le voleur; mon voisin; le cuisinier; le juge; un touriste; le client; l'avocat
  name: Pierre; Luc; Karim; Julien; Thomas; Hugo; Marcel; Antoine
  verb: poursuivi; félicité; vu; sauvé; appelé; frappé; aidé; trahi
  place: Lyon; Genève; Dakar; Lille; Montréal; Nice; Bruxelles
  food: du thé; du café; du pain; du fromage; du riz; du lait; des pommes
  when: hier; lundi; la semaine dernière; en mars; ce matin
  number: deux/2; trois/3; cinq/5; huit/8; dix/10; vingt/20
  trouble: le stress; la fatigue; la pauvreté; la maladie; l'inflation; le chômage
  quality: >-
    l'hôtel/cher/coûteux/bon marché; l'examen/difficile/dur/facile; la réponse/juste/correcte/fausse; la rue/calme/tranquille/bruyante;
    l'enfant/content/heureux/triste; le film/ennuyeux/lassant/passionnant; le projet/possible/réalisable/impossible; la salle/grande/vaste/petite
exchange changes:
  passives:
    - "{person1} a {verb} {person2}. = {person2} a été {verb} par {person1}."
    - "{name1} a {verb} {name2} {when}. = {when}, {name1} a {verb} {name2}. = {name2} a été {verb} par {name1} {when}."
  clefts:
    - "{person1} a {verb} {person2}. = C'est {person1} qui a {verb} {person2}. = C'est {person2} que {person1} a {verb}."
  datives:
    - "{name1} a vendu la voiture à {name2}. = {name2} a acheté la voiture à {name1}."
  directions:
    - "Le train va de {place1} à {place2}. = Le train va à {place2} depuis {place1}. = Le train part de {place1} pour {place2}."
  comparisons:
    - "{name1} est plus grand que {name2}. = {name2} est plus petit que {name1}."
  causes:
    - "{trouble1} provoque {trouble2}. = {trouble1} entraîne {trouble2}."
exchange keeps:
  conjuncts:
    - "{name} a acheté {food1} et {food2} {when}. = {when}, {name} a acheté {food1} et {food2}. ≠ {name} a vendu {food1} et {food2} {when}."
  mutual:
    - "{name1} a rencontré {name2} à {place}. = {name1} et {name2} se sont rencontrés à {place}."
no exchange:
  negation:
    - "{quality} est {quality.1}. = {quality} est {quality.2}. ≠ {quality} n'est pas {quality.1}."
    - "{person} a {verb} {name}. = {name} a été {verb} par {person}. ≠ {person} n'a jamais {verb} {name}."
  antonyms:
    - "{quality} était {quality.1} {when}. = {when}, {quality} était {quality.2}. ≠ {quality} était {quality.3} {when}."
  numbers:
    - "{name} a attendu {number} heures. = {name} a patienté {number.1} heures. ≠ {name} a attendu {number3} heures."
