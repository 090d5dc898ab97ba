# Li Hang's Example 11.1 as a graph. Its three factors are the matrices M1, M2 and M3,
# so its messages are the α and β of "crfx 11.1".
# 把例 11.1 写成图模型：三个因子就是矩阵 M1、M2、M3，消息就是那里的 α 和 β。
kind: graph
title: {en: A chain as a graph, zh: 作为图模型的线性链}
note: {en: "Example 11.1 again: its cliques are its edges, its messages α and β", zh: 再看例 11.1：最大团就是边，消息就是 α 和 β}

variables: {Y1: [1, 2], Y2: [1, 2], Y3: [1, 2]}

factors:
  - {over: [Y1], table: [exp(1), exp(0.5)]}
  - {over: [Y1, Y2], table: [[exp(1.4), exp(1.5)], [exp(1.8), exp(0.5)]]}
  - {over: [Y2, Y3], table: [[exp(0.8), exp(1.5)], [exp(1.8), exp(0.7)]]}
