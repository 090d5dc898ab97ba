package cli

import (
	"github.com/spf13/cobra"

	"crfx/internal/report"
)

func (a *app) exploreCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "crfx [MODEL]", Args: takes(0, 1), ValidArgsFunction: completeModel,
		Short: a.t("Step through conditional random fields, and ask any number why. MODEL is a file, - or a built-in's name.",
			"一步一步地看条件随机场，每个数都可以问为什么。MODEL 是文件、- 或内置例子的名字。"),
		Example: "  crfx\n  crfx 11.3\n  crfx homework.yaml --at 'alpha2(1)'",
	}
	flags := a.addModelFlags(command.Flags())
	command.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return a.listExamples()
		}
		doc, err := a.open(args[0], flags)
		if err != nil {
			return err
		}
		return report.Write(a.stdout, "text", a.job(doc))
	}
	return command
}
