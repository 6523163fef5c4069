# Model-written. README.md gives the notation.
words:
  context: 誰も驚かなかった; 会議は夜遅くまで続いた; その後のことはよく知られている
  person: 医者; 先生; 泥棒; 警察官; 隣の人; 学生; 社長; 田中さん; 花子; 太郎; 女の子; 兄
  verb: 追いかけた/追いかけられた; 助けた/助けられた; だました/だまされた; 褒めた/褒められた; 呼んだ/呼ばれた; 押した/押された; 見つけた/見つけられた
  place: 東京; 大阪; 京都; 札幌; 福岡; 名古屋; ロンドン; ソウル
  food: お茶; コーヒー; パン; 米; 牛乳; りんご; 魚
  when: 昨日; 月曜日に; 先月; 今朝; 去年
  number: 三/3; 五/5; 八/8; 十/10; 二/2; 六/6
  trouble: ストレス; 不眠; 貧困; 病気; インフレ; 失業
  # A subject, an adjective, its synonym, its opposite, and its negation.
  quality: >-
    このホテル/高い/高価だ/安い/高くない; 試験/難しい/困難だ/簡単だ/難しくない; この通り/うるさい/騒がしい/静かだ/うるさくない; 部屋/きれいだ/清潔だ/汚い/きれいではない;
    この映画/つまらない/退屈だ/面白い/つまらなくない; 答え/正しい/合っている/間違っている/正しくない; この料理/おいしい/美味だ/まずい/おいしくない
exchange changes:
  passives:
    - "{person1}が{person2}を{verb}。 = {person2}が{person1}に{verb.1}。 = {person2}を{person1}が{verb}。"
    - "{when}{person1}は{place}で{person2}を{verb}。 = {person1}は{when}{person2}を{place}で{verb}。 = {person2}は{when}{place}で{person1}に{verb.1}。"
  clefts:
    - "{person1}が{person2}を{verb}。 = {person2}を{verb}のは{person1}だ。 = {person1}が{verb}のは{person2}だ。"
  datives:
    - "{person1}は{person2}に本をあげた。 = {person2}は{person1}から本をもらった。 = {person1}は本を{person2}にあげた。"
  directions:
    - "{person}は{place1}から{place2}へ引っ越した。 = {person}は{place2}へ{place1}から引っ越した。"
  comparisons:
    - "{person1}は{person2}より背が高い。 = {person2}より{person1}のほうが背が高い。 = {person2}は{person1}より背が低い。"
  causes:
    - "{trouble1}は{trouble2}を引き起こす。 = {trouble2}は{trouble1}によって引き起こされる。 = {trouble1}は{trouble2}の原因になる。"
exchange keeps:
  conjuncts:
    - "{person}は{when}{food1}と{food2}を買った。 = {when}{person}は{food1}と{food2}を購入した。 ≠ {person}は{when}{food1}と{food2}を買わなかった。"
  mutual:
    - "{person1}は{person2}と{place}で会った。 = {person1}と{person2}は{place}で会いました。"
no exchange:
  negation:
    - "{quality}は{quality.1}。 = {quality}は{quality.2}。 ≠ {quality}は{quality.4}。"
  antonyms:
    - "{quality}は{quality.1}と思う。 = {quality}は{quality.2}と思います。 ≠ {quality}は{quality.3}と思う。"
  numbers:
    - "{person}は{number}時間待った。 = {person}は{number.1}時間待ちました。 ≠ {person}は{number3}時間待った。"
