# Model-written. README.md gives the notation. A paraphrase may share no word with its source, and its rival all but one.
words:
  context: Everyone knows that; So they say; It was mentioned more than once; We checked it ourselves
  # A subject and another name for it; an adjective, its synonym and its opposite.
  claim: >-
    the car/the vehicle/reliable/dependable/unreliable; the film/the movie/frightening/scary/reassuring; the task/the job/easy/effortless/demanding;
    the shop/the store/open/in business/shut; the sofa/the couch/comfortable/cosy/uncomfortable; the road/the highway/clear/unobstructed/blocked;
    the story/the tale/true/factual/made up; the price/the cost/fair/reasonable/excessive; the child/the youngster/obedient/well behaved/naughty;
    the meal/the dinner/free/complimentary/costly; the law/the statute/valid/binding/void; the wound/the injury/minor/slight/severe;
    the rock/the stone/hard/solid/crumbly; the boss/the supervisor/absent/away/present; the illness/the disease/curable/treatable/fatal;
    the fabric/the cloth/strong/durable/flimsy; the photo/the picture/sharp/crisp/blurry; the path/the trail/flat/level/steep;
    the boat/the vessel/big/huge/tiny; the answer/the response/right/accurate/mistaken; the tap water/the water supply/pure/unpolluted/contaminated;
    the plan/the scheme/secret/confidential/public; the exam/the test/over/finished/under way; the pupil/the learner/gifted/talented/dim;
    the firm/the business/profitable/lucrative/bankrupt; the noise/the sound/faint/barely audible/deafening; the trip/the journey/tiring/exhausting/restful;
    the gift/the present/useful/handy/worthless; the wood/the timber/dry/free of moisture/soaked; the rug/the carpet/clean/spotless/stained;
    the doctor/the physician/busy/occupied/idle; the glass/the pane/intact/undamaged/shattered; the soil/the earth/rich/fertile/barren;
    the speech/the address/sincere/heartfelt/insincere; the lift/the elevator/working/operational/out of order; the dog/the hound/friendly/gentle/vicious;
    the rumour/the gossip/false/baseless/well founded; the room/the chamber/dark/unlit/bright; the debt/the loan/paid/settled/outstanding;
    the device/the gadget/new/brand-new/second-hand; the rule/the regulation/needed/essential/pointless; the sea/the ocean/shallow/not deep/deep;
    the baby/the infant/asleep/sleeping/awake; the forest/the woodland/dense/thick/sparse; the software/the program/fast/speedy/sluggish;
    the house/the home/empty/uninhabited/lived in; the winner/the champion/modest/humble/arrogant; the pay/the salary/low/meagre/generous;
    the mistake/the error/deliberate/intentional/accidental; the city/the metropolis/rich/prosperous/impoverished; the puzzle/the riddle/solvable/doable/impossible;
    the fruit/the produce/ripe/ready to eat/unripe; the border/the frontier/closed/sealed/open; the evidence/the proof/strong/compelling/weak;
    the weather/the climate/stable/unchanging/erratic; the song/the tune/popular/well liked/hated; the lawyer/the attorney/competent/capable/inept;
    the bag/the sack/light/easy to carry/heavy; the news/the report/good/welcome/dreadful; the entrance/the doorway/visible/in plain sight/hidden

exchange changes: {}
exchange keeps: {}
no exchange:
  synonyms:
    - "{claim} is {claim.2}. = {claim.1} is {claim.3}. ≠ {claim} is not {claim.2}."
    - "{claim.1} is {claim.2}. = {claim} is {claim.3}. ≠ {claim.1} isn't {claim.2}."
    - "{claim} is {claim.2} = {claim.1} is {claim.3} ≠ {claim} is {claim.4}"
    - "{claim} was {claim.2}. = {claim.1} was {claim.3}. ≠ {claim} was never {claim.2}."
    - "{claim.1} seems {claim.2}. = {claim} appears to be {claim.3}. ≠ {claim.1} seems {claim.4}."
    - "{claim} is not {claim.2}. = {claim.1} isn't {claim.3}. ≠ {claim} is {claim.2}. = {claim.1} is {claim.3}."
    - "Is {claim} {claim.2}? = Is {claim.1} {claim.3}? ≠ Why is {claim} {claim.4}?"
    - "They say {claim} is {claim.2}. = {claim.1} is said to be {claim.3}. ≠ They say {claim} is not {claim.2}."
    - "{claim} is {claim.2}. = {claim.1} is {claim.3}. ≠ {claim} is {claim.4}. ≠ {claim3} is {claim.2}."
    - "{claim} remains {claim.2}. = {claim.1} is still {claim.3}. ≠ {claim} is no longer {claim.2}."
