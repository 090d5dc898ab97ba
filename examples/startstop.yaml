# The layout of the PyTorch tutorial's BiLSTM-CRF: transitions[to][from], with START and STOP among the labels.
# PyTorch 教程里 BiLSTM-CRF 的布局：transitions[后][前]，START 和 STOP 也算在标记里。
title: {en: A CRF layer with START and STOP, zh: 带 START 和 STOP 的 CRF 层}
note:
  en: The other layout in circulation, with transitions stored [to][from]
  zh: 另一种常见布局：转移矩阵按 [后][前] 存放
labels: [B, I, O, <START>, <STOP>]
start: <START>
stop: <STOP>
rows: to   # a row is the later label / 行是后一个标记
x: 我 爱 北 京
y: O O B I
# The columns of START and STOP may be left out / START 和 STOP 两列可以省略
emissions:
  - [0.2, -0.4, 1.1, 0.1, -0.2]
  - [0.1, 0.3, 0.9, -0.3, 0.2]
  - [1.4, 0.2, -0.1, 0.2, 0.1]
  - [0.3, 1.2, 0.4, -0.1, 0.3]
transitions:
  - [-0.6, -0.2, 0.5, 0.3, -10000]
  - [1.1, 0.4, -1.5, -1.2, -10000]
  - [-0.1, 0.3, 0.7, 0.6, -10000]
  - [-10000, -10000, -10000, -10000, -10000]
  - [-0.4, 0.5, 0.2, 0.1, -10000]
