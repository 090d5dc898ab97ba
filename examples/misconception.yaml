# The Misconception network of Koller and Friedman's "Probabilistic Graphical Models".
# Four students study in pairs; 1 means that a student has picked up a misconception.
# 四个学生两两结伴学习；1 表示这个学生产生了误解。
kind: graph
title: {en: Misconception, zh: 误解网络}
note: {en: "An undirected loop of four: independence, Z and approximate inference", zh: 四个结点的无向环：独立性、Z 与近似推断}

variables: {A: [0, 1], B: [0, 1], C: [0, 1], D: [0, 1]}

# A table nests in the order of "over": the first row below is A=0, with B=0 and B=1.
# 表按 over 的顺序嵌套：下面第一行是 A=0，两个数对应 B=0 和 B=1。
factors:
  - {over: [A, B], table: [[30, 5], [1, 10]]}
  - {over: [B, C], table: [[100, 1], [1, 100]]}
  - {over: [C, D], table: [[1, 100], [100, 1]]}   # these two disagree / 这两人意见相左
  - {over: [D, A], table: [[100, 1], [1, 100]]}

places: {A: [1, 1], B: [2, 1], C: [2, 2], D: [1, 2]}   # [column, row] / [列, 行]
