# Model-written. README.md gives the notation.
words:
  context: Niemand war überrascht; Die Sitzung dauerte bis spät in den Abend; So steht es in den Akten
  # Nominative, accusative, dative.
  person: >-
    der Arzt/den Arzt/dem Arzt; der Lehrer/den Lehrer/dem Lehrer; der Hund/den Hund/dem Hund; der Dieb/den Dieb/dem Dieb; der Nachbar/den Nachbarn/dem Nachbarn;
    der Koch/den Koch/dem Koch; der Richter/den Richter/dem Richter; mein Bruder/meinen Bruder/meinem Bruder; der Kunde/den Kunden/dem Kunden
  name: Anna; Jonas; Maria; Lukas; Frau Weber; Mehmet; Sophie; Paul
  verb: verfolgte/verfolgt; lobte/gelobt; sah/gesehen; rettete/gerettet; besuchte/besucht; schlug/geschlagen; suchte/gesucht; warnte/gewarnt
  place: Hamburg; Wien; Köln; Zürich; Prag; München; Leipzig; Basel
  food: Tee; Kaffee; Brot; Käse; Reis; Milch; Fisch
  when: gestern; am Montag; letzte Woche; im März; heute Morgen
  number: zwei/2; drei/3; fünf/5; acht/8; zehn/10; zwanzig/20
  trouble: Stress; Schlafmangel; Armut; Krankheit; Inflation; Arbeitslosigkeit
  quality: >-
    das Zimmer/billig/günstig/teuer; die Prüfung/schwer/schwierig/leicht; die Antwort/richtig/korrekt/falsch; die Straße/ruhig/still/laut;
    der Laden/geschlossen/zu/geöffnet; das Kind/froh/glücklich/traurig; die Küche/schmutzig/dreckig/sauber; der Plan/möglich/machbar/unmöglich
exchange changes:
  passives:
    - "{person1} {verb} {person2.1}. = {person2} wurde von {person1.2} {verb.1}. = {person2.1} {verb} {person1}."
    - "{name1} hat {name2} {when} {verb.1}. = {when} hat {name1} {name2} {verb.1}. = {name2} wurde {when} von {name1} {verb.1}."
  datives:
    - "{person1} gab {person2.2} den Schlüssel. = {person2} bekam den Schlüssel von {person1.2}. = Den Schlüssel gab {person1} {person2.2}."
  directions:
    - "{name} zog von {place1} nach {place2}. = Von {place1} zog {name} nach {place2}. = {name} ist von {place1} nach {place2} umgezogen."
  comparisons:
    - "{name1} ist älter als {name2}. = {name2} ist jünger als {name1}."
  causes:
    - "{trouble1} verursacht {trouble2}. = {trouble2} wird durch {trouble1} verursacht. = {trouble1} führt zu {trouble2}."
  questions:
    - "Warum hat {person1} {person2.1} {verb.1}? = Wieso wurde {person2} von {person1.2} {verb.1}?"
exchange keeps:
  conjuncts:
    - "{name} kaufte {when} {food1} und {food2}. = {when} kaufte {name} {food1} und {food2}. ≠ {name} kaufte {when} weder {food1} noch {food2}."
  mutual:
    - "{name1} traf {name2} in {place}. = {name1} und {name2} trafen sich in {place}."
no exchange:
  negation:
    - "{quality} ist {quality.1}. = {quality} ist {quality.2}. ≠ {quality} ist nicht {quality.1}."
    - "Wir haben noch {food}. = Es ist noch {food} da. ≠ Wir hatten nie {food}."
  antonyms:
    - "{quality} war {when} {quality.1}. = {when} war {quality} {quality.2}. ≠ {quality} war {when} {quality.3}."
  numbers:
    - "{name} wartete {number} Stunden. = {name} hat {number.1} Stunden gewartet. ≠ {name} wartete {number3} Stunden."
