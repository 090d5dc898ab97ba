package corpora

import (
	"cmp"
	"errors"
	"io/fs"

	"crfx/crf"
	"crfx/crf/corpus"
	"crfx/crf/train"
	"crfx/internal/say"
)

// Explain puts an error of the packages corpus and train into words, placed in a file.
func Explain(file string, err error) error {
	if e, ok := errors.AsType[*corpus.Error](err); ok {
		return &say.Error{File: file, Line: e.Line, Text: problem(e)}
	}
	if e, ok := errors.AsType[*train.TooLargeError](err); ok {
		return say.Fail("--method {1} handles at most {2} weights, and this corpus gives {3}. Use lbfgs, which is the default.",
			"--method {1} 最多能处理 {2} 个权值，而这份语料有 {3} 个。请用默认的 lbfgs。",
			say.S(string(e.Method)), grouped(e.Limit), grouped(e.Weights))
	}
	if _, ok := errors.AsType[*crf.RangeError](err); ok || errors.Is(err, train.ErrWeights) {
		return say.At(file, 0, say.Fail("the weights or penalties are too large to compute with.", "权值或正则化系数太大，无法计算。"))
	}
	if _, placed := errors.AsType[*fs.PathError](err); placed {
		return err
	}
	return say.At(file, 0, err)
}

// explainModel is Explain for a model's file, to which --encoding does not apply.
func explainModel(file string, err error) error {
	if e, ok := errors.AsType[*corpus.Error](err); ok && e.Problem == corpus.Undecodable {
		return say.At(file, e.Line, say.Fail(
			"this line of the model is not UTF-8 text. Convert the file, for example with iconv -f gbk -t utf-8.",
			"模型的这一行不是 UTF-8 文本。请先转换编码，例如 iconv -f gbk -t utf-8。"))
	}
	return Explain(file, err)
}

func columns(n int) say.Text { return say.Count(n, "column", "columns", "列") }

func problem(e *corpus.Error) say.Text {
	text := say.Quote(e.Text)
	switch e.Problem {
	case corpus.Undecodable:
		return say.T("this line cannot be decoded. Name the file's encoding with --encoding (gbk, big5, latin1 …); the default is utf-8.",
			"这一行无法解码。请用 --encoding 指明文件的编码（gbk、big5、latin1 等），默认是 utf-8。")
	case corpus.LongLine:
		return say.T("this line is longer than the limit of {1} MB. Put each sentence on a line of its own.",
			"这一行超过了 {1} MB 的上限。请每行只写一个句子。", say.N(corpus.MaxLine>>20))
	case corpus.Ragged:
		return say.T("this row has {1}, and the others have {2}. Every token needs the same columns, with an empty line between sentences.",
			"这一行有 {1}，其他行有 {2}。每个词的列数必须相同，句子之间用空行隔开。", columns(e.Got), columns(e.Want))
	case corpus.FewColumns:
		return say.T("this row has one column, but needs a token and then its label, with a space or a tab between them.",
			"这一行只有一列，但需要先写词、再写标记，中间用空格或制表符隔开。")
	case corpus.WrongWidth:
		return say.T(
			"the model was trained on {2} before the label, and this has {1}. "+
				"Give the same columns: a token a line, or word/TAG in running text.",
			"训练模型时，标记之前有 {2}，而这里有 {1}。请给出同样的列：每行一个词，或在整句文本中写成 词/词性。",
			columns(e.Got), columns(e.Want))
	case corpus.Ambiguous:
		return say.T("this could be a token a line or a segmented sentence a line. Say which with --input columns or --input segmented.",
			"看不出这是每行一个词，还是每行一个分好词的句子。请用 --input columns 或 --input segmented 指明。")
	case corpus.WhichLabel:
		return say.T(
			"the first column looks more like labels than the last does. Say where they are with --input label-first or --input columns.",
			"第一列比最后一列更像标记。标记在第一列请用 --input label-first，在最后一列请用 --input columns。")
	case corpus.CRFsuite:
		return say.T("this is CRFsuite's format, a label and then attributes, but crfx makes attributes from templates. "+
			"Give the tokens that these were made from, each with its label last, or say --input columns if that is what they are.",
			"这是 CRFsuite 的格式（先写标记，再写属性），而 crfx 的属性由模板生成。"+
				"请改用生成这些属性的原始语料（每行一个词，标记在最后）；如果它本来就是这样的语料，请加上 --input columns。")
	case corpus.Quoted:
		return say.T("every column is in quotes, as in a CSV file. Save it without them, or say --input columns to keep them as text.",
			"每一列都像 CSV 文件那样带着引号。请去掉引号后重新保存；如果引号本来就是正文，请加上 --input columns。")
	case corpus.Commas:
		return say.T("commas part the columns, as in a CSV file. Save it with tabs between them, and an empty line after each sentence.",
			"各列像 CSV 文件那样用逗号分隔。请改用制表符分隔，并在每个句子之后空一行。")
	case corpus.Underscored:
		return say.T("this looks like word_LABEL. Write word/LABEL, or say --input columns if these are columns.",
			"这看起来是“词_标记”的写法。请改写成“词/标记”；如果它本来就是分列的语料，请加上 --input columns。")
	case corpus.SpaceToken:
		return say.T("this row's token seems to be a space, but spaces part the columns. Put a tab after it, or remove the row.",
			"这一行的词元似乎是空格，但空格是用来分隔各列的。请在它后面用制表符分隔，或删去这一行。")
	case corpus.Misnumbered:
		return say.T(
			"this row's ID is {1}, where word {2} is due. A new sentence needs an empty line before it, and a comment starts with #.",
			"这一行的 ID 是 {1}，而这里应是第 {2} 个词。新句子之前要有空行，注释要以 # 开头。", text, say.N(e.Want))
	case corpus.Unopened:
		return say.T("{1} closes a compound, but no [ on this line opens it.", "{1} 是复合词的结尾，但这一行没有与之配对的 [。", text)
	case corpus.BadJSON:
		return say.T(`this line is not a whole JSON object with a list of "tokens". Write a sentence a line: {1}`,
			`这一行不是含有 "tokens" 列表的完整 JSON 对象。请每行写一个句子：{1}`, say.S(`{"tokens": ["Ada"], "ner_tags": ["B-PER"]}`))
	case corpus.BadToken:
		return say.T("the token {1} is empty, or has a tab or a line break in it. Remove it and its label.",
			"词元 {1} 是空的，或含有制表符、换行符。请把它连同标记一起删去。", text)
	case corpus.NoLabelKey:
		return say.T("this object has no list of labels under {1}. Name their key with --label-key.",
			"这个对象的 {1} 键下没有标记列表。请用 --label-key 指明标记所在的键。", say.Quote(cmp.Or(e.Text, "ner_tags")))
	case corpus.Unpaired:
		return say.T("the lengths of {1} and \"tokens\" are {2} and {3}. Each token needs one label.",
			"{1} 的长度是 {2}，\"tokens\" 的长度是 {3}。每个词元应有一个标记。", text, say.N(e.Got), say.N(e.Want))
	case corpus.Unnamed:
		return say.T("the label {1} has no name, since --label-names covers only 0 to {2}.",
			"标记 {1} 没有名称：--label-names 只给出了 0 到 {2} 的名称。", text, say.N(e.Want-1))
	case corpus.Unlabelled:
		return say.T("{1} has no label, and labelled sentences are needed here.", "{1} 没有标记，而这里需要标注好的句子。", text)
	case corpus.Empty:
		return say.T("there are no sentences in it.", "里面没有句子。")
	case corpus.ManyLabels:
		return say.T("with {1} there are more than {2} labels. Is the label really the last column?",
			"算上 {1}，标记已超过 {2} 种。标记确实在最后一列吗？", text, say.N(corpus.MaxLabels))
	case corpus.TooLarge:
		return say.T("the model would be too large. Use fewer templates, --min-count or --hash-bits, and not --all-pairs.",
			"模型会过大。请减少模板，或使用 --min-count、--hash-bits，并去掉 --all-pairs。")
	case corpus.NoFeatures:
		return say.T("no feature is left to learn. Lower --min-count, or add templates.",
			"没有剩下可学习的特征。请调低 --min-count，或增加模板。")
	case corpus.NoTemplates:
		return say.T("there are no templates in it. Write lines such as U00:%x[0,0] and B.", "里面没有模板。请写 U00:%x[0,0]、B 这样的行。")
	case corpus.BadTemplate:
		return say.T("{1} is no template: a line starts with U (state features), B (transition features) or # (a remark).",
			"{1} 不是模板：每行应以 U（状态特征）、B（转移特征）或 #（注释）开头。", text)
	case corpus.BadMacro:
		return say.T("{1} is no macro. Write %x[row,column], such as %x[-1,0], with a row from -{2} to {2} and a column from 0.",
			"{1} 不是宏。应写成 %x[行,列]，例如 %x[-1,0]；行从 -{2} 到 {2}，列从 0 数起。", text, say.N(corpus.MaxOffset))
	case corpus.MissingColumn:
		return say.T("this template reads column {1}, but the corpus has only {2} before the label, counted from 0.",
			"这个模板要读第 {1} 列，但语料在标记之前只有 {2}（从 0 数起）。", say.N(e.Got), columns(e.Want))
	case corpus.NotAModel:
		return say.T("this is no trained model. Make one with crfx train CORPUS -o MODEL; a CRF++ text model works too.",
			"这不是训练好的模型。请用 crfx train 语料 -o 模型 训练一个；也可以用 CRF++ 的文本模型。")
	case corpus.BinaryCRFPP:
		return say.T("this is a binary CRF++ model. Give its text model, which crf_learn -t writes.",
			"这是 CRF++ 的二进制模型。请改用 crf_learn -t 生成的文本模型。")
	case corpus.NewerFormat:
		return say.T("the model has format version {1}, and this crfx reads up to {2}. Use a newer crfx.",
			"模型的格式版本是 {1}，而这个 crfx 最高只能读 {2}。请换用更新的 crfx。", say.N(e.Got), say.N(e.Want))
	case corpus.CutShort:
		return say.T("the model is cut short. Copy it again, or train it again.", "模型文件不完整。请重新复制或重新训练。")
	}
	return say.T("the model is damaged. Copy it again, or train it again.", "模型文件已损坏。请重新复制或重新训练。")
}
