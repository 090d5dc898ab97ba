# Chinese word segmentation: B begins a word, E ends it, S is a word of one character.
# 中文分词：B 是词首，E 是词尾，S 是单字词。可以用 -x 他说的确好 换一个句子。
title: {en: Segmenting Chinese, zh: 中文分词}
note:
  en: Is it 的确/实在 or 的/确实/在? Features that read Chinese
  zh: 是“的确/实在”还是“的/确实/在”？会看汉字的特征
labels: [B, E, S]
x: 说 的 确 实 在 理
features:
  # A word in the dictionary: this character and the one before / 词典里的词：当前字和前一个字
  - {name: 的确, from: B, to: E, when: [{word: 的, offset: -1}, {word: 确}], weight: 2}
  - {name: 确实, from: B, to: E, when: [{word: 确, offset: -1}, {word: 实}], weight: 2.2}
  - {name: 实在, from: B, to: E, when: [{word: 实, offset: -1}, {word: 在}], weight: 2.1}
  - {name: 在理, from: B, to: E, when: [{word: 在, offset: -1}, {word: 理}], weight: 1.6}
  - {name: 单字词, label: S, word: [他, 说, 的, 在, 好], weight: 1}
  # -inf forbids: a word that begins must end / -inf 表示禁止：有词首就必须有词尾
  - {name: 缺词尾, from: B, to: [B, S, stop], weight: -inf}
  - {name: 缺词首, from: [start, E, S], to: E, weight: -inf}
