# Model-written. README.md gives the notation. One small word turns a long sentence round, or does not.
words:
  context: It is a grey afternoon; The picture is a little blurred; Nothing else happens; That was the first thing we noticed
  # With an article, without one, and a more general word.
  who: >-
    a tall waiter/tall waiter/a waiter; an old fisherman/old fisherman/a man; a teenage skater/teenage skater/a teenager; a spotted puppy/spotted puppy/a dog;
    a bearded hiker/bearded hiker/a person; a smiling bride/smiling bride/a woman; a toddler/toddler/a small child; a street musician/street musician/a performer;
    a tired nurse/tired nurse/someone; a ginger kitten/ginger kitten/a cat; a clown/clown/an entertainer; a young monk/young monk/a monk; a goalkeeper/goalkeeper/a player;
    a muddy piglet/muddy piglet/an animal; a schoolgirl/schoolgirl/a girl; a builder/builder/a worker; a blond surfer/blond surfer/a surfer; a tourist/tourist/somebody
  detail: >-
    with a striped scarf; in an orange vest; with long wet hair; with a green collar; in dark glasses; with a bandaged leg; in a paper hat; with big ears
  act: >-
    leaning against a fence/resting against a fence; splashing in a puddle/playing in a puddle; dragging a heavy sack/pulling a heavy sack; staring at a screen/looking at a screen;
    crossing a narrow bridge/going over a narrow bridge; chewing a carrot/eating a carrot; climbing some steps/going up some steps; kicking a tin can/kicking a can;
    hiding behind a curtain/concealed behind a curtain; rolling down a slope/tumbling down a slope; waiting by a gate/standing by a gate; digging a hole/making a hole;
    balancing on a log/standing on a log; dozing on a rug/sleeping on a rug; racing after a kite/chasing a kite; sniffing a flower/smelling a flower
  where: >-
    at the edge of a frozen pond; in front of a crowded stall; under a row of lanterns; on a dusty country road; beside an empty swimming pool; in the rain;
    near the entrance of a tunnel; in a brightly lit hall; among piles of leaves; at sunset
  group: some children; two dancers; several sheep; three sailors; a few students; many pigeons
  # An action, the same in other words, and its reverse.
  reversible: >-
    getting into a taxi/climbing into a taxi/getting out of a taxi; stepping onto a stage/going onto a stage/stepping off a stage; tying a rope/knotting a rope/untying a rope;
    packing a suitcase/filling a suitcase/unpacking a suitcase; walking towards a barn/heading for a barn/walking away from a barn; picking up a box/lifting a box/putting down a box;
    sitting indoors/sitting inside/sitting outdoors; opening an umbrella/putting up an umbrella/closing an umbrella; standing still/not moving/running about;
    going uphill/climbing a hill/going downhill; wrapping a parcel/wrapping up a parcel/unwrapping a parcel; catching a ball/grabbing a ball/missing a ball;
    filling a bucket/filling up a bucket/emptying a bucket; smiling/grinning/frowning; talking loudly/speaking loudly/keeping silent; pushing a cart/shoving a cart/pulling a cart

exchange changes: {}
exchange keeps: {}
no exchange:
  negation:
    - "{who} {detail} is {act} {where}. = {who.2} {detail} is {act.1} {where}. ≠ There is no {who.1} {detail} {act} {where}."
    - "{who} {detail} is {act} and {act3} {where}. = There is {who} {detail} {act} and {act3} {where}. ≠ There is no {who.1} {detail} {act} and {act3} {where}."
    - "{who} and {who3} are {act} {where}. = {who3} and {who.2} are {act.1} {where}. ≠ There is no {who.1} and no {who3.1} {act} {where}."
    - "{who} is {act} {where} and {who3} is {act3}. = {who} is {act.1} {where} while {who3.2} is {act3}. ≠ There is no {who.1} {act} {where} and {who3} is {act3}."
    - "{who} {detail} is {act} {where}. = The {who.1}, who is {detail}, is {act.1} {where}. ≠ {who} {detail} is not {act} {where}."
    - "The {who.1} is {act} {where}. = {who.2} is {act.1}. ≠ The {who.1} isn't {act} {where}. = No {who.1} is {act.1} {where}."
    - "{group} are {act} {where}. = There are {group} {act.1} {where}. ≠ Nobody is {act} {where}. = There is nobody {act.1} {where}."
    - "{group} are watching {who} {act} {where}. = {who.2} {act.1} {where} is being watched by {group}. ≠ {group} are not watching {who} {act} {where}."
    - "{who} is {act} {where}. = {who.2} is {act.1} {where}. ≠ There is no {who.1} {act} {where}."
    - "{who} is {act}. = {who.2} is {act.1}. = The {who.1} {detail} is {act}. ≠ There is no {who.1} {act}."
  antonyms:
    - "{who} {detail} is {reversible} {where}. = {who.2} {detail} is {reversible.1} {where}. ≠ {who} {detail} is {reversible.2} {where}."
    - "{group} are {reversible}. = {group} are {reversible.1}. ≠ {group} are {reversible.2}."
    - "{who} is {reversible.1} {where}. = {who.2} is {reversible} {where}. ≠ {who} is {reversible.2} {where}."
    - "The {who.1} is {reversible}. = {who} is {reversible.1}. ≠ The {who.1} is {reversible.2}."
