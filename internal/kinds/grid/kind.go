package grid

import "crfx/internal/kinds/kind"

// Kind is the CRF on a picture's grid.
var Kind = kind.Kind{Name: "grid", Telltales: []string{"picture"}, Read: Read}
