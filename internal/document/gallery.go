package document

import (
	"crfx/examples"
	"crfx/internal/modelfile"
	"crfx/internal/say"
)

// Exhibit is a built-in model as the gallery lists it.
type Exhibit struct {
	Name                 string
	Section, Title, Note say.Text
}

// Gallery lists the built-ins without building them.
func Gallery() (exhibits []Exhibit) {
	for _, section := range examples.Sections {
		for _, name := range section.Names {
			text, _ := examples.Text(name)
			if file, err := modelfile.Parse(name, text); err == nil {
				exhibits = append(exhibits, Exhibit{name, section.Title, file.Get("title").Say(), file.Get("note").Say()})
			}
		}
	}
	return exhibits
}
