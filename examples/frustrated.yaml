# Four variables that all want to differ from one another, with only two values to share.
# Loopy belief propagation swings to and fro on it for ever, until it is damped.
# 四个变量都想与其他变量不同，却只有两个取值。不加阻尼时，循环信念传播会一直来回振荡。
kind: graph
title: {en: Messages that never settle, zh: 不收敛的消息}
note: {en: "Loopy belief propagation oscillates, and damping calms it", zh: 循环信念传播发生振荡，阻尼使它平息}
lesson: loopy

variables: [A, B, C, D]   # a plain list gives each the values 0 and 1 / 只列名字时取值为 0 和 1

factors:
  - {over: [D], table: [2, 1]}
  - {over: [A, B], table: [[1, 9], [9, 1]]}
  - {over: [A, C], table: [[1, 9], [9, 1]]}
  - {over: [A, D], table: [[1, 9], [9, 1]]}
  - {over: [B, C], table: [[1, 9], [9, 1]]}
  - {over: [B, D], table: [[1, 9], [9, 1]]}
  - {over: [C, D], table: [[1, 9], [9, 1]]}

places: {A: [2, 1], B: [1, 2], C: [3, 2], D: [2, 2]}   # [column, row] / [列, 行]
