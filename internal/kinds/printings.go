package kinds

import (
	"crfx/internal/modelfile"
	"crfx/internal/say"
	"crfx/internal/worksheet"
)

// addPrintings gives the sheet a variant for each entry of "printings": the inputs that another printing has otherwise.
func addPrintings(sheet *worksheet.Sheet, file *modelfile.File) {
	for _, printing := range file.Get("printings").OneOrMore() {
		figures := map[worksheet.ID]worksheet.Expr{}
		var said []string
		for _, pair := range printing.Pairs() {
			id, err := sheet.ResolveInput(pair.Key.Text())
			if err != nil { // the file may have been copied and its features changed
				pair.Key.Notice("this printing is ignored: {1}", "这个印次的数据被忽略：{1}", say.Explain(err))
				clear(figures)
				break
			}
			figures[id] = worksheet.Expr{Op: worksheet.OpConst, Value: worksheet.Number{Wide: pair.Value.Number()}}
			said = append(said, pair.Key.Text()+" = "+pair.Value.Text())
		}
		sheet.Variants = append(sheet.Variants, worksheet.Variant{
			Cause:  worksheet.OtherPrinting,
			Says:   say.T("you used {1}, as another printing has it", "你用的是另一印次的数据：{1}", say.List(said)),
			Derive: func(id worksheet.ID) worksheet.Expr { return figures[id] },
		})
	}
}
