# The features of Li Hang's Example 11.1, with made-up counts to learn their weights from.
# 例 11.1 的特征，配上一份虚构的数据，从中学习权值。
title: {en: Learning the weights, zh: 学习权值}
note:
  en: Example 11.1's features learn from data, by gradient descent, IIS, Newton or BFGS
  zh: 让例 11.1 的特征从数据中学习：梯度下降、改进的迭代尺度法、牛顿法、BFGS
lesson: learn
labels: [1, 2]
length: 3
features:   # learning starts from these weights / 学习从这些权值开始
  - {name: t1, from: 1, to: 2, at: [2, 3], weight: 0}
  - {name: t2, from: 1, to: 1, at: 2, weight: 0}
  - {name: t3, from: 2, to: 1, at: 3, weight: 0}
  - {name: t4, from: 2, to: 1, at: 2, weight: 0}
  - {name: t5, from: 2, to: 2, at: 3, weight: 0}
  - {name: s1, label: 1, at: 1, weight: 0}
  - {name: s2, label: 2, at: [1, 2], weight: 0}
  - {name: s3, label: 1, at: [2, 3], weight: 0}
  - {name: s4, label: 2, at: 3, weight: 0}
data:   # each path, and how often it was seen / 每条路径及其出现的次数
  - {y: 1 1 1, count: 1}
  - {y: 1 1 2, count: 2}
  - {y: 1 2 1, count: 4}
  - {y: 1 2 2, count: 1}
  - {y: 2 1 1, count: 1}
  - {y: 2 1 2, count: 2}
  - {y: 2 2 1, count: 2}
  - {y: 2 2 2, count: 1}
# Try --method iis, --method bfgs, --step 0.5 or --l1 0.7 / 可以试试 --method iis、--method bfgs、--step 0.5 或 --l1 0.7
set:
  method: gd
  step: {gd: 0.1}   # other methods find their own / 其他方法自己确定步长
