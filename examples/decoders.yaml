# Only Viterbi finds the name here. Try --set width=3, --set k=8 or --set pin2=O.
# 这里只有维特比算法能找出专名。可以试试 --set width=3、--set k=8 或 --set pin2=O。
title: {en: Decoders that disagree, zh: 各执一词的解码方法}
note:
  en: Marginal decoding gives an illegal path, and a beam prunes the best one
  zh: 边缘解码给出不合法的路径，束搜索剪掉了最优路径
lesson: decoders
labels: [B, I, O]   # begins a name, inside one, outside / 专名开头、专名内部、其他
x: Bank of China rose
emissions:
  - [1.4, 0.7, 1.2]
  - [0.9, 0.4, 1.7]
  - [1.0, 1.8, 0.3]
  - [-0.4, -0.3, 1.8]
# -inf forbids: a name cannot start with I / -inf 表示禁止：专名不能以 I 开头
transitions:
  - [-0.3, 0.5, 0.2]
  - [-0.4, 0.9, 0.3]
  - [0.3, -inf, 0.5]
start_transitions: [0, -inf, 0]
