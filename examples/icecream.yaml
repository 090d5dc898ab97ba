# Jason Eisner, "An Interactive Spreadsheet for Teaching the Forward-Backward Algorithm" (2002).
# A diary lists the ice creams eaten each day. Which days were cold (C), and which hot (H)?
# 日记里只记了每天吃几个冰淇淋。哪些天冷（C），哪些天热（H）？
title: {en: Eisner's ice cream, zh: Eisner 的冰淇淋}
note:
  en: A summer's weather from a diary of ice creams; an HMM with an end state
  zh: 从冰淇淋日记推断一个夏天的天气；带结束状态的 HMM
kind: hmm
lesson: marginals
labels: [C, H]
symbols: [1, 2, 3]
pi: [0.5, 0.5]
A:
  - [0.8, 0.1]
  - [0.1, 0.8]
# The diary may end after any day; a row of A makes 1 with its end.
# 日记在任何一天之后都可能结束；A 的一行加上 end 才是 1。
end: [0.1, 0.1]
B:
  - [0.7, 0.2, 0.1]
  - [0.1, 0.2, 0.7]
x: 2 3 3 2 3 2 3 2 2 3 1 3 3 1 1 1 2 1 1 1 3 1 2 1 1 1 2 3 3 2 3 2 2
