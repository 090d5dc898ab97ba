package cli

import (
	"cmp"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"crfx/crf/corpus"
	"crfx/internal/corpora"
	"crfx/internal/say"
)

// fileOrStdin returns the argument at a place, or the name of standard input if there is none.
func fileOrStdin(args []string, place int) string {
	if place < len(args) {
		return args[place]
	}
	return "-"
}

func (a *app) tagCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "tag TRAINED [FILE]", Args: takes(1, 2),
		Short: a.t("Label columns or raw text with a trained model", "用训练好的模型标注按列书写的语料或原始文本"),
		Example: "  crfx tag chunker.crfx test.txt | crfx eval\n" +
			"  crfx tag segmenter.crfx --spans -x '我们喜欢学习。'\n" +
			"  crfx tag names.crfx --best 3 --marginals news.txt",
	}
	var t corpora.Tagging
	flags := command.Flags()
	flags.BoolVar(&t.Marginals, "marginals", false, a.t("add every label's marginal probability", "附上每个标记的边缘概率"))
	flags.IntVar(&t.Best, "best", 0, a.t("print the `K` best paths with their probabilities", "输出最好的 `K` 条路径及其概率"))
	flags.BoolVar(&t.Spans, "spans", false,
		a.t("print a sentence a line, grouped into words or named spans", "每行输出一个句子，按词或片段分组"))
	texts := flags.StringArrayP("words", "x", nil,
		a.t("tag `'this text'` in place of a file (repeatable)", "标注 `'这段文字'`，而不读文件（可重复）"))
	a.addReadingFlags(command, &t.Reading)
	command.RunE = func(command *cobra.Command, args []string) error {
		switch {
		case flags.Changed("best") && (t.Best < 1 || t.Best > corpora.MaxBest):
			return say.Fail("--best should be from 1 to {1}", "--best 应在 1 到 {1} 之间", say.N(corpora.MaxBest))
		case t.Spans && t.Marginals:
			return say.Fail("--marginals needs a line for each token, so it cannot go with --spans",
				"--marginals 要求每个词元占一行，不能和 --spans 同用")
		case flags.Changed("words") && len(args) > 1:
			return say.Fail("give -x or a file, not both", "-x 和文件只能给一个")
		case args[0] != "-" && a.isModelFile(args[0], nil):
			return say.Fail("{1} is a model file, and tag is for models trained on a corpus. "+
				"To label a sentence: crfx value {1} -x 'the words' path",
				"{1} 是模型文件，而 tag 用的是从语料训练出的模型。要标注一个句子：crfx value {1} -x '若干个 词' path", say.S(args[0]))
		case flags.Changed("words"):
			// --encoding is that of files; arguments are UTF-8.
			t.Format, t.Encoding = cmp.Or(t.Format, corpus.Text), ""
			t.Stdin, t.StdinName = strings.NewReader(strings.Join(*texts, "\n")), "-x"
		}
		_, t.Terminal = terminal(a.stdout)
		return t.Tag(command.Context(), args[0], fileOrStdin(args, 1), a.stdout)
	}
	return command
}

func (a *app) evalCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "eval [FILE]", Args: takes(0, 1),
		Short: a.t("Score lines that end in the true and the predicted label", "评测标注结果：每行最后两列是正确标记和预测标记"),
		Example: "  crfx tag chunker.crfx test.txt | crfx eval\n" +
			"  crfx eval tagged.txt --format json",
	}
	var reading corpora.Reading
	format := command.Flags().String("format", "text", "`text|json`")
	completeFlag(command, "format", "text", "json")
	a.addDecodingFlags(command, &reading)
	command.RunE = func(_ *cobra.Command, args []string) error {
		if err := oneOf("format", *format, "text", "json"); err != nil {
			return err
		}
		score, err := reading.Score(fileOrStdin(args, 0))
		if err != nil {
			return err
		}
		if *format == "json" {
			return corpora.WriteJSON(a.stdout, score)
		}
		_, err = io.WriteString(a.stdout, strings.Join(corpora.Report(score, a.Lang, a.width()), "\n")+"\n")
		return err
	}
	return command
}
