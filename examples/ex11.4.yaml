# Li Hang, Exercise 11.4 / 李航《统计学习方法》习题 11.4
title: {en: Exercise 11.4, zh: 习题 11.4}
note:
  en: Every path's probability, and the likeliest, from four matrices
  zh: 由四个矩阵求所有路径的概率和概率最大的路径
lesson: paths
labels: [1, 2]
start: 2   # the row of the first matrix that counts / 第一个矩阵中起作用的行
stop: 2    # the column of the last / 最后一个矩阵中起作用的列
# n+1 matrices; a row is the earlier label / 共 n+1 个矩阵，行是前一个标记
matrices:
  - [[0, 0], [0.5, 0.5]]
  - [[0.3, 0.7], [0.7, 0.3]]
  - [[0.5, 0.5], [0.6, 0.4]]
  - [[0, 1], [0, 1]]
