# Li Hang, Example 11.2 / 李航《统计学习方法》例 11.2
title: {en: Example 11.2, zh: 例 11.2}
note:
  en: The normaliser Z as a product of matrices, in symbols
  zh: 用符号把规范化因子 Z 写成矩阵的乘积
lesson: z
labels: [1, 2]
start: 1
stop: 1
# n+1 matrices; a row is the earlier label. Give a symbol a value with --set a01=0.5.
# 共 n+1 个矩阵，行是前一个标记。可用 --set a01=0.5 给符号赋值。
matrices:
  - [[a01, a02], [0, 0]]
  - [[b11, b12], [b21, b22]]
  - [[c11, c12], [c21, c22]]
  - [[1, 0], [1, 0]]
