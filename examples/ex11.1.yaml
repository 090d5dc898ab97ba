# Li Hang, Exercise 11.1: write down the factorisation of the graph in Figure 11.3.
# 李航《统计学习方法》习题 11.1：写出图 11.3 中无向图的因子分解式。
kind: graph
title: {en: Exercise 11.1, zh: 习题 11.1}
note: {en: The maximal cliques of a graph and its factorisation, zh: 无向图的最大团与因子分解}
lesson: cliques

# A graph may be given by its edges alone. Each variable then takes the values 0 and 1.
# 图可以只给出边，这时每个变量取 0 和 1。
edges: [[Y1, Y2], [Y1, Y3], [Y2, Y3], [Y2, Y4], [Y3, Y4]]

# Where to draw each node: [column, row]. Leave this out for an automatic layout.
# 每个结点画在哪里：[列, 行]。不写则自动布局。
places: {Y1: [1, 2], Y2: [2, 1], Y3: [2, 3], Y4: [3, 2]}
