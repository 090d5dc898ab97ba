# The CRF layer of a neural tagger, laid out as in pytorch-crf. Paste your own tensors over these.
# 神经网络标注模型的 CRF 层，布局与 pytorch-crf 相同。可以把自己的张量直接粘贴进来。
title: {en: A BiLSTM's CRF layer, zh: BiLSTM 的 CRF 层}
note:
  en: From pasted tensors to the loss and its gradient, number for number
  zh: 从粘贴的张量到损失及其梯度，逐个数对照
lesson: model   # with y and without this, a file opens on the loss / 有 y 而没有这一行时，从“损失”一课打开
labels: [B, I, O]
x: I love New York
y: O O B I   # the gold labels / 正确的标记
# A table is a list, printed output after "|", or a CSV file's name / 表可以是列表、“|” 之后的打印输出，或 CSV 文件名
emissions: |
  tensor([[[ 0.4000, -0.3000,  1.2000],
           [-0.5000,  0.1000,  1.6000],
           [ 0.7000,  0.5000,  0.9000],
           [ 0.3000,  1.9000, -0.2000]]], grad_fn=<ViewBackward0>)
# A row is the earlier label / 行是前一个标记
transitions: |
  Parameter containing:
  tensor([[-0.3000,  0.2000,  0.1000],
          [-0.1000,  0.1000,  0.2000],
          [ 0.1000,  0.3000,  0.4000]], requires_grad=True)
start_transitions: [0.2, -0.4, 0.1]
end_transitions: [0, 0.1, 0.2]
# --legal forbids start→I and O→I / 加上 --legal 可禁止 start→I 和 O→I
