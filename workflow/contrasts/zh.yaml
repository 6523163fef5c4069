# Model-written. README.md gives the notation.
words:
  context: 没有人感到意外; 会议一直开到深夜; 后来的事情大家都知道了
  person: 医生; 老师; 小偷; 警察; 邻居; 学生; 经理; 小王; 李明; 张伟; 那个女孩; 我哥哥
  verb: 打; 救; 骗; 批评; 抓住; 打败; 推倒; 发现
  place: 北京; 上海; 广州; 成都; 西安; 台北; 南京; 伦敦
  food: 茶; 咖啡; 面包; 米饭; 牛奶; 苹果; 鱼
  when: 昨天; 星期一; 上个月; 今天早上; 去年
  number: 三/3; 五/5; 八/8; 十/10; 二十/20; 六/6
  trouble: 压力; 失眠; 贫困; 疾病; 通货膨胀; 失业
  quality: >-
    这家酒店/贵/昂贵/便宜; 这次考试/难/困难/容易; 这条街/安静/宁静/吵闹; 那个孩子/高兴/开心/难过; 这个房间/干净/整洁/脏; 这部电影/无聊/乏味/有趣; 他的回答/正确/准确/离谱
exchange changes:
  passives:
    - "{person1}{verb}了{person2}。 = {person2}被{person1}{verb}了。 = {person1}把{person2}{verb}了。"
    - "{when}{person1}在{place}{verb}了{person2}。 = {person1}{when}在{place}{verb}了{person2}。 = {person2}{when}在{place}被{person1}{verb}了。"
  datives:
    - "{person1}给了{person2}一本书。 = {person1}把一本书给了{person2}。 = {person2}从{person1}那里得到了一本书。"
  directions:
    - "{person}从{place1}搬到了{place2}。 = {person}离开{place1}，搬到了{place2}。"
  comparisons:
    - "{person1}比{person2}高。 = {person2}比{person1}矮。"
  causes:
    - "{trouble1}会导致{trouble2}。 = {trouble2}是由{trouble1}引起的。 = {trouble1}会引起{trouble2}。"
  questions:
    - "{person1}为什么{verb}了{person2}？ = 为什么{person2}被{person1}{verb}了？"
exchange keeps:
  conjuncts:
    - "{person}{when}买了{food1}和{food2}。 = {when}{person}买了{food1}和{food2}。 ≠ {person}{when}没有买{food1}和{food2}。"
  mutual:
    - "{person1}和{person2}在{place}见面了。 = {person1}在{place}见到了{person2}。"
no exchange:
  negation:
    - "{quality}很{quality.1}。 = {quality}很{quality.2}。 ≠ {quality}不{quality.1}。"
  antonyms:
    - "我觉得{quality}非常{quality.1}。 = 我认为{quality}十分{quality.2}。 ≠ 我觉得{quality}非常{quality.3}。"
  numbers:
    - "{person}等了{number}个小时。 = {person}等待了{number.1}小时。 ≠ {person}等了{number3}个小时。"
