package kinds_test

import (
	"testing"

	"crfx/internal/document"
	"crfx/internal/modeltest"
)

// opened returns a built-in or a file's text as a document, with NAME=VALUE settings applied.
func opened(t testing.TB, model string, settings ...string) *document.Document {
	t.Helper()
	return modeltest.Edited(t, model, settings...)
}

// bare returns a cell's value to six digits, or why it is refused.
func bare(d *document.Document, cell string) string {
	sheet := d.Model.Sheet
	id, err := sheet.Resolve(cell)
	if err != nil {
		return err.Error()
	}
	return sheet.Bare(sheet.Value(id), 6)
}
