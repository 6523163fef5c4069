# Model-written. README.md gives the notation.
words:
  context: >-
    Nobody was surprised; The meeting went on until late in the evening; It had been a long and difficult year for the whole region;
    More details will be published next week, once the committee has met; That much is in the records; The rest of the story is well known
  person: >-
    the doctor/the physician; the lawyer/the attorney; the teacher/the instructor; the child/the kid; the thief/the burglar; the author/the writer;
    the student/the pupil; the boss/the manager; the customer/the client; the singer/the vocalist; the cook/the chef; the policeman/the police officer;
    my mother/my mom; his father/his dad; the old man/the elderly man; the woman/the lady; the reporter/the journalist; the coach/the trainer;
    the little girl/the small girl; our neighbour/our neighbor; the sailor/the seaman; the guest/the visitor; the landlord/the owner;
    the tall nurse/the tall nurse; a soldier/a soldier; a young farmer/a young farmer; the senator/the senator; the judge/the judge; a tourist/a tourist
  name: >-
    Alice; Omar; Mary; John; Priya; Chen; Sofia; Tom; Hannah; Kofi; Dr. Novak; Peter Lindqvist; Emma; Carlos; Yuki; Mr. Brown; Fatima; David; Lucy; Ivan
  animal: the dog; the cat; a fox; the horse; a brown bear; the goat; a white rabbit; the monkey; a wolf; the bird; a snake; the lion
  group: >-
    the bank; the government; the union; the university; the city council; Siemens; the army; the startup; Toyota; the church; the airline;
    France; Brazil; the insurer; the rebels' party; China; the newspaper; Canada; the supplier; Microsoft
  place: >-
    Paris; Berlin; Tokyo; Cairo; Lima; Chicago; San Diego; Oslo; Nairobi; Madrid; Hong Kong; Toronto; Sydney; Mumbai; the harbour; the airport;
    the village; the station; Cape Town; Rome
  thing: >-
    the book; the lamp; the red box; the laptop; a mirror; the basket; the blanket; a plate; the chair; the clock; the bag; a bottle; the map; the pillow
  gift: a letter; the keys; some money; a present; the report; a photo; flowers; the tickets; a warning; an invitation
  noun: car; house; shirt; bicycle; door; boat; hat; table; cup; fence; truck; coat
  colour: red; blue; green; black; white; yellow; old; new; small; large; wooden; dirty
  food: tea; coffee; rice; bread; cheese; fish; milk; sugar; apples; pasta; soup; beer; salt; butter
  format: PDF; Word; JSON; CSV; Celsius; Fahrenheit; dollars; euros; miles; metres; English; Spanish; a string; an integer; Python; Java; MP3
  trouble: >-
    stress; poor sleep; inflation; unemployment; the fire; the explosion; poverty; crime; the flood; the power cut; depression; obesity; the strike; the delay
  event: >-
    the phone rang; the lights went out; the baby woke up; the crowd left; prices rose; the engine stopped; she resigned; the team lost; it rained;
    he apologised; the shop closed; the alarm went off; the river froze; we moved house; the dog barked; sales fell
  task: wash the rice; boil the water; save the file; close the window; sign the form; pay the fee; restart the server; call the office; lock the gate
  verb: >-
    chased/chased/chase/chasing/pursued; helped/helped/help/helping/assisted; saw/seen/see/watching/spotted; called/called/call/calling/phoned;
    hit/hit/hit/hitting/struck; praised/praised/praise/praising/complimented; hired/hired/hire/hiring/employed; beat/beaten/beat/beating/defeated;
    followed/followed/follow/following/trailed; rescued/rescued/rescue/rescuing/saved; frightened/frightened/frighten/frightening/scared;
    chose/chosen/choose/choosing/picked; pushed/pushed/push/pushing/shoved; cheated/cheated/cheat/cheating/swindled; questioned/questioned/question/questioning/interrogated;
    insulted/insulted/insult/insulting/offended; taught/taught/teach/teaching/instructed; caught/caught/catch/catching/captured;
    criticised/criticised/criticise/criticising/criticized; hugged/hugged/hug/hugging/embraced; warned/warned/warn/warning/cautioned; found/found/find/finding/located
  deal: >-
    sued/sued/sue; acquired/acquired/acquire; accused/accused/accuse; funded/funded/fund; attacked/attacked/attack; overtook/overtaken/overtake;
    paid/paid/pay; supported/supported/support; blamed/blamed/blame; fined/fined/fine
  hunt: chasing; biting; licking; following; watching; attacking; sniffing; carrying
  more: >-
    taller/shorter/tall; older/younger/old; faster/slower/fast; richer/poorer/rich; stronger/weaker/strong; heavier/lighter/heavy; louder/quieter/loud
  when: on Monday; yesterday; last week; in 1998; at noon; in the morning; after lunch; two days ago; in March; during the storm; last night; on Friday
  where: in the park; at the office; near the river; in the kitchen; at the market; outside the school; on the beach; in the garden
  how: quickly; quietly; suddenly; finally; carefully; eventually; reluctantly
  number: two/2; three/3; four/4; five/5; six/6; seven/7; eight/8; ten/10; twelve/12; fifteen/15; twenty/20; forty/40; fifty/50; ninety/90
  year: 1887; 1914; 1952; 1969; 1975; 1989; 1994; 2001; 2008; 2015; 2021
  day: Monday; Tuesday; Wednesday; Thursday; Friday; Saturday; Sunday
  # A subject, an adjective, its synonym, and its opposite.
  quality: >-
    the room/large/big/small; the exam/hard/difficult/easy; the hotel/cheap/inexpensive/expensive; the answer/correct/right/wrong; the road/wide/broad/narrow;
    the film/boring/dull/exciting; the water/cold/chilly/hot; the man/rich/wealthy/poor; the street/quiet/silent/noisy; the kitchen/dirty/filthy/clean;
    the waiter/rude/impolite/polite; the train/fast/quick/slow; the child/happy/cheerful/sad; the claim/false/untrue/true; the contract/legal/lawful/illegal;
    the patient/ill/sick/healthy; the shop/closed/shut/open; the rope/strong/sturdy/weak; the towel/wet/damp/dry; the boy/clever/smart/stupid;
    the disease/rare/uncommon/common; the course/compulsory/mandatory/optional; the food/delicious/tasty/disgusting; the plan/possible/feasible/impossible;
    the tool/useful/helpful/useless; the witness/honest/truthful/dishonest; the seat/vacant/empty/occupied; the building/ugly/unattractive/beautiful;
    the soldier/brave/courageous/cowardly; the service/excellent/great/terrible; the text/clear/understandable/confusing; the job/temporary/short-term/permanent;
    the meat/raw/uncooked/cooked; the sky/bright/sunny/dark; the result/good/fine/bad; the data/accurate/precise/inaccurate; the bus/late/delayed/early;
    the lake/deep/very deep/shallow; the suspect/guilty/culpable/innocent; the bed/soft/cushy/hard; the risk/high/great/low; the team/successful/victorious/unsuccessful;
    the lane/straight/direct/crooked; the bag/heavy/weighty/light; the host/kind/nice/cruel; the town/modern/up to date/ancient; the bread/fresh/newly baked/stale;
    the crowd/huge/enormous/tiny; the girl/shy/timid/bold; the worker/lazy/idle/diligent; the joke/funny/amusing/serious; the knot/tight/taut/loose;
    the surface/smooth/even/bumpy; the apple/sweet/sugary/sour; the queue/long/endless/short; the owner/angry/furious/pleased; the method/efficient/economical/wasteful;
    the forecast/optimistic/hopeful/pessimistic; the garden/tidy/neat/messy; the matter/important/significant/trivial; the beach/crowded/packed/deserted;
    the man/thin/skinny/fat; the audience/tired/exhausted/energetic; the hearing/public/open/secret; the painting/genuine/authentic/fake; the trip/pleasant/enjoyable/awful;
    the error/obvious/evident/hidden; the supply/sufficient/adequate/insufficient; the singer/famous/well known/unknown; the rule/strict/rigid/lenient;
    the weather/warm/mild/cool; the student/careful/cautious/careless; the soil/fertile/productive/barren; the child/afraid/scared/fearless; the ending/strange/odd/normal
  # A subject, an adjective, and the one that its negation means.
  either: >-
    the door/open/closed; the story/true/false; the deal/legal/illegal; the plant/alive/dead; the baby/awake/asleep; the teacher/present/absent;
    the task/possible/impossible; the ticket/valid/invalid; the decision/fair/unfair; the star/visible/invisible; the singer/married/unmarried;
    the list/complete/incomplete; the sum/correct/wrong; the room/available/unavailable; the cause/known/unknown; the light/on/off; the driver/guilty/innocent;
    the visit/necessary/unnecessary; the printer/working/broken; the source/reliable/unreliable; the customer/satisfied/dissatisfied; the error/common/uncommon
  # A subject, a verb, its synonym, its opposite, the verb's stem, and the rest.
  change: >-
    prices/rose/went up/fell/rise/sharply; the board/approved/accepted/rejected/approve/the plan; the team/won/took/lost/win/the final;
    she/bought/purchased/sold/buy/the flat; he/remembered/recalled/forgot/remember/the password; the concert/began/started/ended/begin/at nine;
    the law/allowed/permitted/banned/allow/street trading; the firm/raised/increased/cut/raise/its wages; they/loved/adored/hated/love/the show;
    the guard/shut/closed/opened/shut/the gate; the guests/left/departed/arrived/leave/before dawn; his health/improved/got better/worsened/improve/over the winter;
    the minister/supported/backed/opposed/support/the reform; the company/fired/dismissed/hired/fire/ten workers; the update/enabled/turned on/disabled/enable/the camera;
    the army/destroyed/demolished/built/destroy/the bridge; the suspect/admitted/confessed to/denied/admit/the theft; the town/grew/expanded/shrank/grow/after the war;
    the editor/removed/deleted/added/remove/a paragraph; the report/hid/concealed/revealed/hide/the losses; my sister/passed/got through/failed/pass/the test;
    the boy/entered/went into/left/enter/the room; exercise/reduced/lowered/increased/reduce/the pain; the country/exported/shipped out/imported/export/wheat;
    the clerk/locked/bolted/unlocked/lock/the safe; the driver/loaded/filled/unloaded/load/the van; she/connected/plugged in/disconnected/connect/the cable;
    the critics/praised/applauded/condemned/praise/the novel; the talks/succeeded/worked out/failed/succeed/in the end; he/saved/put aside/spent/save/his pay;
    the train/accelerated/sped up/slowed down/accelerate/on the bend; the user/uploaded/posted/downloaded/upload/the video; the lake/froze/iced over/thawed/freeze/in March;
    the firm/gained/won/lost/gain/many customers; the soldiers/obeyed/followed/ignored/obey/the order; the woman/found/located/lost/find/her ring;
    the rider/got on/mounted/got off/get on/the horse; he/put on/pulled on/took off/put on/his coat; the hikers/went up/climbed/went down/go up/the hill;
    the bank/tightened/toughened/relaxed/tighten/its rules; the child/laughed/giggled/cried/laugh/all morning; the jury/convicted/found guilty/acquitted/convict/the driver;
    the pound/strengthened/firmed/weakened/strengthen/against the yen; the tide/came in/rose/went out/come in/at dusk; they/joined/entered/quit/join/the club
  side: above/over/below; inside/within/outside; near/close to/far from; behind/at the back of/in front of; under/beneath/on top of
  doing: >-
    playing a guitar/strumming a guitar; slicing an onion/cutting an onion; riding a bike/riding a bicycle; jumping into a pool/leaping into a pool;
    talking on the phone/speaking on the phone; climbing a rock/scaling a rock; cooking dinner/preparing dinner; running on the grass/jogging on the grass;
    wearing a helmet/wearing a helmet; holding a baby/carrying a baby; sitting on a sofa/sitting on a couch; throwing a ball/tossing a ball
  phrase: >-
    the new policy; a series of experiments on mice; the old harbour wall; several members of the board; the growth of online trade; this chapter;
    an audit of the accounts; the people who stayed behind; the museum's east wing; higher fuel costs; a small group of volunteers from the north;
    the federal agency; most of the evidence; the software update; two local newspapers; everything; the city's water supply; a lack of funding;
    the proposed changes to the tax code; the festival; some very unusual ideas; the treaty of 1848; nobody; the team that built the engine;
    the island; rules for hiring new staff; a long period of drought; the survey results; her first novel; the committee on public health; something;
    many kinds of birds and insects; the programme; the king; a detailed map of the coast; these methods; the company's largest customers; technology
  relate: >-
    affected/affected/affects; included/included/includes; required/required/requires; described/described/describes; replaced/replaced/replaces;
    changed/changed/changes; produced/produced/produces; showed/shown/shows; protected/protected/protects; ignored/ignored/ignores; used/used/uses;
    threatened/threatened/threatens; drew/drawn/draws; explained/explained/explains; needed/needed/needs; shaped/shaped/shapes; held/held/holds;
    created/created/creates; mentioned/mentioned/mentions; brought/brought/brings; took/taken/takes; supplied/supplied/supplies; hid/hidden/hides
  subject: I am/I'm; you are/you're; he is/he's; she is/she's; we are/we're; they are/they're
  state: >-
    happy/glad/unhappy; right/correct/wrong; sure/certain/unsure; busy/occupied/free; honest/truthful/dishonest; well/healthy/ill; lucky/fortunate/unlucky;
    ready/prepared/unprepared; rich/wealthy/poor; strong/tough/weak; young/youthful/old; sober/not drunk/drunk; polite/courteous/rude; good/fine/bad;
    calm/relaxed/nervous; welcome/wanted/unwelcome; sane/rational/crazy; smart/bright/dumb; early/ahead of time/late;
    armed/carrying arms/unarmed; alive/living/dead; able/capable/unable; aware/conscious/unaware; normal/ordinary/weird; innocent/blameless/guilty
  material: wooden/wood; metal/metal; glass/glass; plastic/plastic; stone/stone; leather/leather
  furniture: table; bench; shelf; desk; chair; counter; stool; cabinet
  someone: man/guy; woman/lady; child/kid; boy/young boy; girl/young girl; person/person
  aim: >-
    learn French/study French; lose weight/get thinner; fix a leaking tap/repair a leaking tap; delete my account/remove my account; buy a used car/purchase a second-hand car;
    start a business/set up a company; find a job/get a job; install Linux/set up Linux; clean an oven/wash an oven; earn money online/make money online

exchange changes:
  passives:
    - "{person1} {verb} {person2}. = {person2} was {verb.1} by {person1}."
    - "{name1} {verb} {name2} {when}. = {name2} was {verb.1} by {name1} {when}. = {when}, {name2} got {verb.1} by {name1}."
    - "{group1} has {deal.1} {group2}. = {group2} has been {deal.1} by {group1}."
    - "{group1} will {deal.2} {group2} next year. = {group2} will be {deal.1} by {group1} next year. = Next year {group1} will {deal.2} {group2}."
    - "{animal1} is {hunt} {animal2} {where}. = {where}, {animal1} is {hunt} {animal2}."
    - "{person1} is {verb.3} {animal}, and {person2} is waiting. = {person2} is waiting, and {person1} is {verb.3} {animal}."
    - "{person1} did not {verb.2} {person2}. = {person2} was not {verb.1} by {person1}."
    - "{name} said that {person1} had {verb.1} {person2}. = {name} said that {person2} had been {verb.1} by {person1}. = {person1} had {verb.1} {person2}, {name} said."
    - "{phrase1} {relate} {phrase2}. = {phrase2} was {relate.1} by {phrase1}."
    - "{phrase1} {relate.2} {phrase2}. = {phrase2} is {relate.1} by {phrase1}."
    - "{phrase1} has {relate.1} {phrase2}. = {phrase2} has been {relate.1} by {phrase1}."
    - "{group} says {phrase1} {relate} {phrase2}. = {group} says {phrase2} were {relate.1} by {phrase1}."
    - "{phrase1} often {relate} {phrase2}. = {phrase2} were often {relate.1} by {phrase1}."
  synonyms:
    - "{person1} {verb} {person2}. = {person1.1} {verb.4} {person2.1}. = {person2.1} was {verb.1} by {person1.1}."
    - "{person1} {verb} {person2} {where}. = {where}, {person1.1} {verb.4} {person2}. = {person1} {verb.4} {person2.1} {where}."
  clefts:
    - "{person1} {verb} {person2}. = It was {person1} who {verb} {person2}. = It was {person2} that {person1} {verb}."
    - "{name1} {verb} {name2}. = The one who {verb} {name2} was {name1}. = The person {name1} {verb} was {name2}."
    - "{person1} who {verb} {person2} went home. = {person1} went home after {verb.3} {person2}."
    - "{person1}, who lives in {place}, {verb} {person2}. = {person1} lives in {place} and {verb} {person2}."
  clauses:
    - "{person1} that {person2} {verb} was late. = {person1} {verb.1} by {person2} was late. = {person1} whom {person2} {verb} was late."
    - "{person1} asked {person2} to {task}. = {person2} was asked by {person1} to {task}. = {person1} asked that {person2} {task}."
    - "{name1} thinks that {name2} is lying. = {name2} is lying, {name1} thinks. = In {name1}'s opinion, {name2} is lying."
    - "{person1} next to {person2} {verb} {name}. = {name} was {verb.1} by {person1} next to {person2}."
    - "{name1} and {name} {verb} {name2}. = {name} and {name1} {verb} {name2}. = {name2} was {verb.1} by {name} and {name1}."
    - "{name} saw {person1} {verb.3} {person2}. = {name} saw {person2} being {verb.1} by {person1}."
    - "{person1} {verb} {person2} in front of {name}. = In front of {name}, {person1} {verb} {person2}."
  fragments:
    - "{name1} {verb} {name2} = {name2} {verb.1} by {name1}"
    - "{group1} to {deal.2} {group2} = {group1} set to {deal.2} {group2} = {group2} to be {deal.1} by {group1}"
    - "{animal1} {hunt} {animal2} = a photo of {animal1} {hunt} {animal2}"
    - "bus from {place1} to {place2} = bus to {place2} from {place1} = {place1} to {place2} bus"
    - "the effect of {trouble1} on {trouble2} = how {trouble1} affects {trouble2} = the effect on {trouble2} of {trouble1}"
    - "{group1}'s takeover of {group2} = the takeover of {group2} by {group1}"
  datives:
    - "{person1} gave {gift} to {person2}. = {person1} gave {person2} {gift}. = {person2} was given {gift} by {person1}."
    - "{name1} sent {name2} {gift}. = {name1} sent {gift} to {name2}. = {name2} received {gift} from {name1}."
    - "{name1} sold the {noun} to {name2}. = {name2} bought the {noun} from {name1}. = {name1} sold {name2} the {noun}."
    - "{person1} lent {person2} {number} dollars. = {person2} borrowed {number} dollars from {person1}."
    - "{group1} owes {group2} {number} million. = {group1} owes {number} million to {group2}."
    - "{name1} made {food} for {name2}. = {name1} made {name2} {food}. = For {name2}, {name1} made {food}."
  directions:
    - "{person} drove from {place1} to {place2}. = {person} drove to {place2} from {place1}. = From {place1}, {person} drove to {place2}."
    - "The parcel was shipped from {place1} to {place2} {when}. = {when} the parcel was shipped to {place2} from {place1}."
    - "{name} left {place1} for {place2}. = {name} went to {place2}, leaving {place1}."
    - "convert {format1} to {format2} = convert from {format1} into {format2} = {format1} to {format2} conversion"
    - "Replace the {food1} with {food2}. = Use {food2} instead of {food1}. = Instead of {food1}, use {food2}."
    - "The figure went from {number1.1} to {number2.1} percent. = The figure went to {number2.1} percent from {number1.1}."
    - "a message from {name1} for {name2} = a message for {name2} from {name1}"
  comparisons:
    - "{name1} is {more} than {name2}. = {name2} is {more.1} than {name1}. = Compared with {name2}, {name1} is {more}."
    - "{person1} is much {more} than {person2}. = {person1.1} is far {more} than {person2.1}."
    - "{name} prefers {food1} to {food2}. = {name} likes {food1} more than {food2}. = {name} likes {food2} less than {food1}."
    - "{group1} earns more than {group2}. = {group2} earns less than {group1}."
    - "{place1} lies north of {place2}. = {place2} lies south of {place1}. = North of {place2} lies {place1}."
    - "{name} ordered {food1}, not {food2}. = {name} ordered not {food2} but {food1}."
  positions:
    - "{thing1} is on {thing2}. = On {thing2} is {thing1}. = {thing2} is under {thing1}."
    - "{animal1} stands behind {animal2}. = Behind {animal2} stands {animal1}. = {animal2} stands in front of {animal1}."
    - "{person} put {thing1} inside {thing2}. = {thing1} was put inside {thing2} by {person}."
    - "{thing1} is to the left of {thing2}. = {thing2} is to the right of {thing1}. = To the left of {thing2} is {thing1}."
  causes:
    - "{trouble1} causes {trouble2}. = {trouble2} is caused by {trouble1}. = {trouble1} leads to {trouble2}. = {trouble2} results from {trouble1}."
    - "{event1} because {event2}. = Because {event2}, {event1}. = {event2}, so {event1}."
    - "{event1} before {event2}. = Before {event2}, {event1}. = {event2} after {event1}. = After {event1}, {event2}."
    - "If {event1}, then {event2}. = {event2} if {event1}."
    - "{task1} before you {task2}. = Before you {task2}, {task1}. = First {task1}, then {task2}."
  attributes:
    - "The {colour1} {noun} is next to the {colour2} {noun3}. = Next to the {colour2} {noun3} is the {colour1} {noun}."
    - "{name} has a {colour1} {noun} and a {colour2} {noun3}. = {name} has a {colour2} {noun3} and a {colour1} {noun}."
    - "A man in a {colour1} shirt holds a {colour2} {noun}. = A {colour2} {noun} is held by a man in a {colour1} shirt."
    - "{name1} had {food} and {name2} had {food3}. = {name2} had {food3} and {name1} had {food}."
    - "We need {number1} chairs and {number2} tables. = We need {number2} tables and {number1} chairs."
    - "{name} was born in {place1} and died in {place2}. = Born in {place1}, {name} died in {place2}. = {name} died in {place2} and was born in {place1}."
    - "{name1} is {name2}'s teacher. = {name1} is the teacher of {name2}. = {name2}'s teacher is {name1}."
    - "{name1} works for {name2}. = {name2} employs {name1}."
  questions:
    - "Did {person1} {verb.2} {person2}? = Was {person2} {verb.1} by {person1}? = Did {person1.1} {verb.2} {person2.1}?"
    - "Why did {group1} {deal.2} {group2}? = Why was {group2} {deal.1} by {group1}? = For what reason did {group1} {deal.2} {group2}?"
    - "How do I convert {format1} to {format2}? = How can I turn {format1} into {format2}? = How do I get {format2} from {format1}?"
    - "Can {trouble1} cause {trouble2}? = Can {trouble2} be caused by {trouble1}? = Does {trouble1} lead to {trouble2}?"
    - "What do people in {place1} think of {place2}? = What is the opinion of {place2} among people in {place1}?"
    - "Why is {food1} healthier than {food2}? = What makes {food1} healthier than {food2}?"
    - "Should I move from {place1} to {place2}? = Should I move to {place2} from {place1}? = Is it a good idea to move from {place1} to {place2}?"

exchange keeps:
  conjuncts:
    - "{person1} and {person2} {verb} {name}. = {name} was {verb.1} by {person1} and {person2}. ≠ {name} {verb} {person1} and {person2}."
    - "{name} bought {food1} and {food2}."
    - "The shop sells {food1}, {food} and {food2}. ≠ The shop sells no {food1}, {food} or {food2}."
    - "You can have {food1} or {food2}. = You can have either {food1} or {food2}."
    - "The firm has offices in both {place1} and {place2}. = The firm has offices in {place1} as well as {place2}."
    - "{event1} and {event2} at the same time."
    - "Neither {name1} nor {name2} came. ≠ Both {name1} and {name2} came."
    - "{animal1} and {animal2} are playing {where}. = {where}, {animal1} and {animal2} are playing."
    - "What is the difference between {format1} and {format2}? = How do {format1} and {format2} differ?"
    - "Which is better, {food1} or {food2}? = Is {food1} or {food2} better?"
  mutual:
    - "{name1} married {name2} in {year}. = In {year}, {name1} and {name2} got married. ≠ {name1} divorced {name2} in {year}."
    - "{person1} met {person2} {where}. = {person1} and {person2} met {where}."
    - "{thing1} is next to {thing2}. = {thing1} is beside {thing2}. ≠ {thing1} is far from {thing2}."
    - "{group1} merged with {group2}. = {group1} and {group2} merged."
    - "{name1} is as {more.2} as {name2}."
    - "The road between {place1} and {place2} is closed. ≠ The road between {place1} and {place2} is open."
    - "{name1} is a cousin of {name2}. = {name1} and {name2} are cousins."

no exchange:
  moves:
    - "{person} {verb} {name} {where} {when}. = {when}, {person} {verb} {name} {where}. = {person} {verb} {name} {when} {where}. ≠ {when}, {name} {verb} {person} {where}."
    - "{person} {how} opened the door. = {how}, {person} opened the door. = {person} opened the door {how}. ≠ {person} {how} closed the door."
    - "{name} turned the radio off. = {name} turned off the radio. ≠ {name} turned the radio on. = {name} turned on the radio."
    - "Although {event}, {event3}. = {event3}, although {event}. = {event3} even though {event}."
    - "According to {group}, {event}. = {event}, according to {group}. ≠ {group} denied that {event}."
    - "{name}, the mayor of {place}, spoke {when}. = The mayor of {place}, {name}, spoke {when}. ≠ {name}, the mayor of {place3}, spoke {when}."
    - "{animal} is sleeping {where}. = There is {animal} sleeping {where}. ≠ {animal} is running {where}."
  negation:
    - "{quality} is {quality.1}. = {quality} is {quality.2}. ≠ {quality} is not {quality.1}. = {quality} isn't {quality.2}."
    - "{change} {change.1} {change.5}. = {change} {change.2} {change.5}. ≠ {change} did not {change.4} {change.5}. = {change} didn't {change.4} {change.5}."
    - "{person} has never {verb.1} {name}. = {person.1} has not ever {verb.1} {name}. ≠ {person} has {verb.1} {name}. = {name} has been {verb.1} by {person.1}."
    - "A {someone} is {doing}. = A {someone.1} is {doing.1}. ≠ No {someone} is {doing}. = There is no {someone} {doing}."
    - "Someone is {doing}. = Somebody is {doing.1}. ≠ Nobody is {doing}. = No one is {doing.1}."
    - "A {someone} is {doing} {where}. = The {someone.1} is {doing.1} {where}. ≠ The {someone} is not {doing} {where}."
    - "{name} drinks tea with {food}. ≠ {name} drinks tea without {food}. = {name} drinks tea with no {food}."
    - "You must {task}. = You have to {task}. = You are required to {task}. ≠ You must not {task}. = Do not {task}."
    - "{animal} is {hunt} {animal3} {where}. = There is {animal} {hunt} {animal3} {where}. ≠ {animal} is not {hunt} {animal3} {where}."
    - "A {someone} in a {colour} coat is {doing} {where}. = There is a {someone.1} in a {colour} coat {doing} {where}. ≠ There is no {someone} in a {colour} coat {doing} {where}."
    - "{person} managed to {task}. = {person} was able to {task}. ≠ {person} failed to {task}. = {person} could not {task}."
    - "{phrase} {relate} {phrase3} {when}. = {when}, {phrase} {relate} {phrase3}. ≠ {phrase} never {relate} {phrase3} {when}."
    - "{phrase} has {relate.1} {phrase3} since {year}. = Since {year}, {phrase} has {relate.1} {phrase3}. ≠ {phrase} hasn't {relate.1} {phrase3} since {year}."
    - "{phrase} is {relate.1} by {phrase3}. = {phrase} is also {relate.1} by {phrase3}. ≠ {phrase} is no longer {relate.1} by {phrase3}. = {phrase} is not {relate.1} by {phrase3} any more."
  double negation:
    - "{subject} {state}. = {subject.1} {state.1}. = {subject.1} not {state.2}. ≠ {subject.1} {state.2}. = {subject} not {state}."
    - "I know {subject.1} {state}. = I know {subject.1} not {state.2}. ≠ I know {subject.1} {state.2}. = I know {subject.1} not {state}."
    - "{quality} is {quality.1}. = {quality} isn't {quality.3}. ≠ {quality} is {quality.3}. = {quality} isn't {quality.1}."
    - "{either} is {either.1}. = {either} is not {either.2}. ≠ {either} is {either.2}. = {either} is not {either.1}."
    - "{name} says {either} was {either.1}. = {name} says {either} wasn't {either.2}. ≠ {name} says {either} was {either.2}. = {name} says {either} wasn't {either.1}."
    - "{person} {verb} {name}. = It is not true that {person} did not {verb.2} {name}. ≠ It is not true that {person} {verb} {name}. = {person} did not {verb.2} {name}."
  antonyms:
    - "{quality} is {quality.1}. = {quality} is {quality.2}. ≠ {quality} is {quality.3}."
    - "{name} thought that {quality} was rather {quality.1}. = {name} found {quality} rather {quality.2}. ≠ {name} thought that {quality} was rather {quality.3}."
    - "Why is {quality} so {quality.1}? = Why is {quality} so {quality.2}? ≠ Why is {quality} so {quality.3}?"
    - "{change} {change.1} {change.5}. = {change} {change.2} {change.5}. ≠ {change} {change.3} {change.5}."
    - "{when}, {change} {change.1} {change.5}. = {change} {change.2} {change.5} {when}. ≠ {when}, {change} {change.3} {change.5}."
    - "{name} heard that {change} {change.1} {change.5}. = {name} was told that {change} {change.2} {change.5}. ≠ {name} heard that {change} {change.3} {change.5}."
    - "{quality} seemed {quality.2} to {person}. = {quality} seemed {quality.1} to {person.1}. ≠ {quality} seemed {quality.3} to {person}."
    - "{thing} is {side} {thing3}. = {thing} is {side.1} {thing3}. ≠ {thing} is {side.2} {thing3}."
  numbers:
    - "{person} waited {number} hours. = {person.1} waited for {number.1} hours. ≠ {person} waited {number3} hours. = {person} waited {number3.1} hours."
    - "The fire injured {number.1} people in {place}. = {number} people were injured by the fire in {place}. ≠ The fire injured {number3.1} people in {place}."
    - "The school was founded in {year}. = The school was established in {year}. = In {year} the school was set up. ≠ The school was founded in {year3}."
    - "It costs more than {number.1} euros. = It costs over {number} euros. ≠ It costs less than {number.1} euros. = It costs under {number} euros."
    - "The meeting is on {day} at {number.1}. = The meeting takes place at {number.1} on {day}. ≠ The meeting is on {day3} at {number.1}."
    - "All of the guests liked the {food}. = Every guest liked the {food}. ≠ Few of the guests liked the {food}. ≠ None of the guests liked the {food}."
    - "{name} always eats {food}. = {name} eats {food} all the time. ≠ {name} rarely eats {food}. = {name} seldom eats {food}."
  substitutions:
    - "{person} lives in {place}. = {person.1} resides in {place}. ≠ {person} lives in {place3}."
    - "{name} {verb} {person} {when}. = {name} {verb.4} {person.1} {when}. ≠ {name3} {verb} {person} {when}."
    - "How can I {aim}? = What is the best way to {aim.1}? = How do I {aim.1}? ≠ Why should I {aim}? ≠ How can I {aim3}?"
    - "What should I see in {place}? = What are the sights of {place}? ≠ What should I see in {place3}? ≠ Where should I stay in {place}?"
    - "When did {name} {verb.2} {person}? = At what time did {name} {verb.2} {person.1}? ≠ Where did {name} {verb.2} {person}?"
  captions:
    - "A {colour} {noun} on a {material} {furniture}. = A {furniture} made of {material.1} has a {colour} {noun} on it. = The {noun}, which is {colour}, is positioned on a {material} {furniture}. ≠ A {colour} {noun3} on a {material} {furniture}."
    - "{animal} lying under a {colour} {furniture} {where}. = {where}, there is a {colour} {furniture} with {animal} lying beneath it. ≠ {animal} lying on top of a {colour} {furniture} {where}."
    - "A {someone} in a {colour} hat {doing}. = The {someone.1} who is {doing.1} has a {colour} hat on. ≠ A {someone} in a {colour} hat {doing3}."
    - "{number} people standing around a {colour} {noun}. = A {colour} {noun} is surrounded by {number} people who are standing. ≠ {number3} people standing around a {colour} {noun}."
    - "A plate of {food} next to {thing} on a {furniture}. = On a {furniture}, {thing} is placed beside a plate with {food}. ≠ A plate of {food3} next to {thing} on a {furniture}."
    - "A {material} {furniture} stands in front of a {colour} wall. = A {colour} wall is behind a {furniture} of {material.1}. ≠ A {material3} {furniture} stands in front of a {colour} wall."
  rewordings:
    - "The museum is free on Sundays. = You pay nothing to visit the museum on a Sunday. ≠ The museum is not free on Sundays."
    - "She quit her job. = She handed in her resignation. ≠ She kept her job."
    - "The bridge can carry lorries. = Heavy trucks are able to cross the bridge. ≠ The bridge cannot carry lorries."
    - "I agree with you. = We are of the same opinion. ≠ I disagree with you. = I don't agree with you."
    - "The match was cancelled because of rain. = Wet weather forced them to call off the game. ≠ The match was played in spite of rain."
    - "He passed away last spring. = He died in the spring of last year. ≠ He was born last spring."
    - "The app keeps crashing. = The program fails again and again. ≠ The app never crashes."
    - "We have run out of paper. = There is no paper left. ≠ We have plenty of paper. = There is lots of paper left."
    - "The test came back positive. = The result of the test was positive. ≠ The test came back negative."
    - "Smoking is forbidden here. = You may not smoke in this place. ≠ Smoking is allowed here. = You may smoke in this place."
    - "The phone is waterproof. = Water does not damage this handset. ≠ The phone is not waterproof."
    - "They reached an agreement. = The two sides struck a deal. ≠ They reached no agreement. = The two sides failed to strike a deal."
    - "I can't afford it. = It is too expensive for me. ≠ I can afford it."
    - "The village has no electricity. = The village lacks electric power. ≠ The village has electricity."
    - "Everyone survived the crash. = Nobody died in the accident. ≠ Nobody survived the crash. = Everyone died in the accident."
    - "She speaks Italian fluently. = Her Italian is excellent. ≠ She hardly speaks Italian."
    - "The package arrived on time. = The parcel was delivered punctually. ≠ The package arrived late. = The parcel was not delivered on time."
    - "Profits doubled last year. = Earnings were twice as high last year. ≠ Profits halved last year."
    - "He refused to answer. = He would not reply. ≠ He agreed to answer."
    - "The evidence supports the theory. = The findings back up the hypothesis. ≠ The evidence contradicts the theory."
    - "I would recommend this restaurant. = This is a place to eat that I'd suggest. ≠ I would not recommend this restaurant."
    - "The battery lasts all day. = One charge is enough for a whole day. ≠ The battery doesn't last all day."
    - "The court overturned the verdict. = Judges reversed the ruling. ≠ The court upheld the verdict."
    - "It is likely to snow tomorrow. = Tomorrow there will probably be snow. ≠ It is unlikely to snow tomorrow."
    - "He still lives with his parents. = He has not moved out of his parents' home. ≠ He no longer lives with his parents."
    - "The offer includes breakfast. = The morning meal is part of the deal. ≠ The offer excludes breakfast."
    - "My order has not arrived yet. = I am still waiting for my delivery. ≠ My order has already arrived."
    - "The students understood the lesson. = The class grasped what was taught. ≠ The students misunderstood the lesson."
    - "This mushroom is edible. = You can eat this fungus. ≠ This mushroom is inedible. = You cannot eat this mushroom."
    - "The troops advanced at dawn. = The soldiers moved forward at daybreak. ≠ The troops retreated at dawn."
    - "Please keep the receipt. = Do not throw away your proof of purchase. ≠ Please throw away the receipt."
    - "She arrived before the others. = She was the first to get there. ≠ She arrived after the others. = She was the last to get there."
    - "How old is the universe? = What is the age of the universe? ≠ How big is the universe? = What is the size of the universe?"
    - "Who wrote this song? = Who is the composer of this tune? ≠ Who sang this song?"
    - "How much does a ticket cost? = What is the price of a ticket? ≠ Where can I buy a ticket?"
    - "How do I turn on dark mode? = How can dark mode be enabled? ≠ How do I turn off dark mode? = How can dark mode be disabled?"
    - "What are the advantages of renting? = What are the benefits of being a tenant? ≠ What are the disadvantages of renting?"
    - "Why do cats purr? = What makes a cat purr? ≠ Why don't cats purr?"
    - "Is it too late to apply? = Have I missed the deadline for applications? ≠ Is it too early to apply?"
    - "The law takes effect in June. = The legislation comes into force in June. ≠ The law expires in June."
    - "The engine makes a strange noise. = An odd sound is coming from the motor. ≠ The engine makes no strange noise."
    - "Most voters trust the mayor. = The majority of the electorate has confidence in the mayor. ≠ Most voters distrust the mayor."
