package kinds_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"crfx/examples"
	"crfx/internal/document"
	ws "crfx/internal/worksheet"
)

func TestOnlyThisPackageImportsTheKinds(t *testing.T) {
	const root = "../.."
	importers := 0
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasPrefix(path, "internal/kinds/") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, path), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			switch imported := strings.Trim(spec.Path.Value, `"`); {
			case imported == "crfx/internal/kinds":
				importers++
			case strings.HasPrefix(imported, "crfx/internal/kinds/"):
				t.Errorf("%s imports %s; go through crfx/internal/kinds", path, imported)
			}
		}
		return nil
	})
	if err != nil || importers == 0 {
		t.Fatalf("found %d files that import this package: %v", importers, err)
	}
}

// Lessons are given their roles by name, and the marker spells labels by δ₁, so neither may drift from the kinds.
func TestChainsHaveWhatTheyDeclare(t *testing.T) {
	for _, name := range examples.Names() {
		doc, err := document.BuiltIn(name)
		if err != nil {
			t.Fatal(err)
		}
		m := doc.Model
		if m.Lessons[0].Name != m.Roles.Givens {
			t.Errorf("%s starts with the lesson %s, not %s", name, m.Lessons[0].Name, m.Roles.Givens)
		}
		if m.Roles.Usual == nil {
			continue
		}
		for _, lesson := range append([]string{m.Roles.Paths}, m.Roles.Usual...) {
			if _, err := m.Lesson(lesson); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
		if family, _ := m.Sheet.NameOf(ws.BestSoFar); m.Sheet.IsDefined("delta") && family != "delta" {
			t.Errorf("%s: delta does not declare Means: BestSoFar", name)
		}
	}
}
