# Model-written. README.md gives the notation. The phrases are long and the verbs many, so that it is the
# build of a sentence that shows a swap, and not its words.
words:
  context: Little else is known; This was noted at the time; That is the short version; The details came later
  short: >-
    the law; the museum; this book; the agency; the town; the study; the river; the website; the army; the scheme; the hotel; the author; the board; the Romans;
    the machine; the garden; the article; the club; the court; the film; the ministry; the Vikings; the school; the chart; the temple; the contract; the market;
    the villagers; the guide; the network; the NHS; the council; the song; the factory; the Aztecs; the inspectors; the menu; the valley; the ferry; the manual;
    our office; the rebels; the exhibition; the budget; the pilots; the formula; the palace; the senator; the database; the storm; the settlers; the course;
    the drivers; the appendix; the region; the charity; the monks; the index; the tour; the editors; the tribe; the lab; the speech; the fund
  long: >-
    a wide range of services for older residents; people who have lost their homes and need advice; three separate accounts of the battle;
    the steps that managers must take each year; some of the finest pottery in the country; nearly five hundred visitors a day; no clear rules on overtime;
    a short history of the wool trade; the families that farm the northern slopes; statues, coins and other relics; a plan to cut waste in half by 2030;
    everyone who applied before the deadline; the cost of repairing the old sewers; many different styles of music and dance; only a handful of examples;
    the two companies that had bid for the work; information about buses, trains and parking; an unusual method of storing grain; a lot of attention;
    the remains of a medieval chapel; all of the money raised last winter; a number of problems with the design; students from more than forty countries;
    the first woman to cross the desert alone; dozens of small shops and cafes; the way in which claims are handled; nothing of any real value;
    the views of teachers as well as parents; an army of ten thousand men; several questions that nobody could answer; the land between the two lakes;
    fresh fish, olives and local wine; a great deal of time and effort; the risks of borrowing too much; the best beaches on the south coast;
    those who cannot pay for a doctor; twelve samples of river water; a copy of the original agreement; the changes made since the last review;
    workers whose jobs were moved abroad; the whole eastern half of the island; a new system for tracking parcels; four large paintings of ships at sea;
    the idea that prices always rise; very little evidence of fraud; the northern tribes; the invaders; a problem; the results; two options; the rule; the enemy;
    an answer; the prisoners; good advice; the public; their neighbours; a warning; six rooms; the city; the crops; someone; the workers; these figures
  # Past, participle, present.
  verb: >-
    contained/contained/contains; offered/offered/offers; listed/listed/lists; served/served/serves; attracted/attracted/attracts; covered/covered/covers;
    examined/examined/examines; provided/provided/provides; featured/featured/features; lacked/lacked/lacks; received/received/receives; kept/kept/keeps;
    made/made/makes; built/built/builds; sold/sold/sells; found/found/finds; lost/lost/loses; gave/given/gives; chose/chosen/chooses; broke/broken/breaks;
    reviewed/reviewed/reviews; controlled/controlled/controls; destroyed/destroyed/destroys; welcomed/welcomed/welcomes; rejected/rejected/rejects;
    reported/reported/reports; measured/measured/measures; defined/defined/defines; displayed/displayed/displays; owned/owned/owns; ran/run/runs;
    conquered/conquered/conquers; surrounded/surrounded/surrounds; revealed/revealed/reveals; suggested/suggested/suggests; wanted/wanted/wants;
    liked/liked/likes; feared/feared/fears; studied/studied/studies; adopted/adopted/adopts; banned/banned/bans; caused/caused/causes; left/left/leaves;
    reached/reached/reaches; collected/collected/collects; assisted/assisted/assists; presented/presented/presents; reflected/reflected/reflects;
    considered/considered/considers; established/established/establishes; defended/defended/defends; improved/improved/improves; told/told/tells;
    handled/handled/handles; carried/carried/carries; recommended/recommended/recommends; identified/identified/identifies; preserved/preserved/preserves;
    expelled/expelled/expels; involved/involved/involves; monitored/monitored/monitors; knew/known/knows; sought/sought/seeks; used/used/uses

exchange changes: {}
exchange keeps: {}
no exchange:
  inversions:
    - "{short} {verb} {long}. = {long} was {verb.1} by {short}. ≠ {long} {verb} {short}. = {short} was {verb.1} by {long}."
    - "{short} {verb.2} {long}. = {long} is {verb.1} by {short}. ≠ {long} {verb.2} {short}. = {short} is {verb.1} by {long}."
    - "{short} {verb} {long}. = {long} were {verb.1} by {short}. ≠ {long} {verb} {short}."
    - "{short} {verb.2} {long}. = {long} are {verb.1} by {short}. ≠ {long} {verb.2} {short}."
    - "{short} also {verb.2} {long}. = {long} is also {verb.1} by {short}. ≠ {long} also {verb.2} {short}."
    - "{short} has {verb.1} {long}. = {long} has been {verb.1} by {short}. ≠ {long} has {verb.1} {short}. = {short} has been {verb.1} by {long}."
    - "{short} {verb} {short3}. = {short3} got {verb.1} by {short}. ≠ {short3} {verb} {short}."
    - "{short} {verb} {short3}. = {short3} were {verb.1} by {short}. ≠ {short3} {verb} {short}. = {short} were {verb.1} by {short3}."
    - "{long} {verb} {long3}. = {long3} was {verb.1} by {long}. ≠ {long3} {verb} {long}. = {long} was {verb.1} by {long3}."
    - "{short} {verb.2} {long}. = {long} gets {verb.1} by {short}. ≠ {long} {verb} {short}."
    - "{short} {verb} {long}. = What {short} {verb} was {long}. ≠ {long} {verb} {short}."
    - "{short} {verb.2} {long}. = {short} has {verb.1} {long}. ≠ {long} {verb.2} {short}. ≠ {short} never {verb.2} {long}."
