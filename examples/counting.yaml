# With the states known, an HMM is learned by counting. The sentences were written and labelled by a language model (model-labelled).
# 状态已知时，数一数就能学出 HMM。句子及其标记由语言模型编写（模型标注）。
title: {en: An HMM by counting, zh: 用计数法学习 HMM}
note:
  en: From a coin's maximum likelihood to a tagger's π, A and B
  zh: 从硬币的极大似然估计，到词性标注的 π、A、B
kind: hmm
lesson: learn
labels: [N, V]   # noun, verb / 名词、动词
symbols: [cats, dogs, fish, chase]
# Counting needs no starting values; these are what the other lessons show until it has run.
# 计数法不需要初值；学习之前，其他各课显示的就是这些数。
pi: [1/2, 1/2]
A:
  - [1/2, 1/2]
  - [1/2, 1/2]
B:
  - [1/4, 1/4, 1/4, 1/4]
  - [1/4, 1/4, 1/4, 1/4]
x: dogs fish
data:
  - {x: dogs chase cats, y: N V N, count: 2}
  - {x: cats chase fish, y: N V N}
  - {x: cats fish, y: N V}
  - {x: chase dogs, y: V N}
  - {x: fish chase fish, y: N V N}
