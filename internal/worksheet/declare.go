package worksheet

// Declare returns a handle ahead of its cells, for a family that several sheets
// have, or that only a sheet behind @ has. [Family.Define] adds it to each of them.
func Declare[K any](name string, index Index[K]) Family[K] { return Family[K]{name, index} }

// Define adds a declared family to a sheet. It panics if the name is taken.
func (f Family[K]) Define(s *Sheet, def Def[K]) { Define(s, f.name, f.index, def) }

// DeclareCell is [Declare] for a cell that is alone in its family.
func DeclareCell(name string) ID { return Declare(name, alone{}).At(struct{}{}) }

// Define adds a declared cell to a sheet. It panics if the name is taken.
func (id ID) Define(s *Sheet, cell Cell) { DefineCell(s, id.Name, cell) }
