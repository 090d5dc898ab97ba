# A tree CRF. It labels the words of "old hands fish cold streams daily" as noun (N),
# verb (V) or modifier (A). Its edges follow the dependency tree, not the word order.
# 树上的条件随机场：把每个词标为名词（N）、动词（V）或修饰语（A）；边沿依存树，而不是沿词序。
kind: graph
title: {en: A CRF on a dependency tree, zh: 依存树上的条件随机场}
note: {en: "Labelling six words, message by message", zh: 逐条消息地标注“old hands fish cold streams daily”}
lesson: sumproduct

variables:
  old: [N, V, A]
  hands: [N, V, A]
  fish: [N, V, A]
  cold: [N, V, A]
  streams: [N, V, A]
  daily: [N, V, A]

factors:
  # What each word suggests alone. Taken alone, "fish" is a noun.
  # 每个词单独看像什么。单独看，fish 是名词。
  - {over: [old], table: [1, 0.1, 4]}
  - {over: [hands], table: [3, 2, 0.1]}
  - {over: [fish], table: [3, 2, 0.1]}
  - {over: [cold], table: [2, 0.1, 3]}
  - {over: [streams], table: [3, 2, 0.1]}
  - {over: [daily], table: [1, 0.1, 3]}
  # One factor for each dependency: a row is the head's label, a column the dependent's.
  # 每条依存关系一个因子：行是中心词的标记，列是从属词的标记。
  - {over: [hands, old], table: [[1, 0.5, 3], [3, 0.5, 2], [0.5, 0.5, 1]]}
  - {over: [fish, hands], table: [[1, 0.5, 3], [3, 0.5, 2], [0.5, 0.5, 1]]}
  - {over: [streams, cold], table: [[1, 0.5, 3], [3, 0.5, 2], [0.5, 0.5, 1]]}
  - {over: [fish, streams], table: [[1, 0.5, 3], [3, 0.5, 2], [0.5, 0.5, 1]]}
  - {over: [fish, daily], table: [[1, 0.5, 3], [3, 0.5, 2], [0.5, 0.5, 1]]}

places: {fish: [2, 1], hands: [1, 2], streams: [2, 2], daily: [3, 2], old: [1, 3], cold: [2, 3]}   # [column, row] / [列, 行]
