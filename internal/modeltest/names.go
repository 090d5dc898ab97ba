package modeltest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	ws "crfx/internal/worksheet"
)

// NothingDropped checks that no part of a name is passed over: with junk in any place it is refused, or is another cell's.
func NothingDropped(t testing.TB, sheet *ws.Sheet, names ...string) {
	t.Helper()
	for _, name := range names {
		id, err := sheet.Resolve(name)
		if err != nil {
			t.Error(err)
			continue
		}
		for _, spoiled := range withJunk(name) {
			got, err := sheet.Resolve(spoiled)
			if err == nil && (got == id || strings.Contains(spoiled, "junk") != strings.Contains(got.Args, "junk")) {
				t.Errorf("%s is taken for %s", spoiled, got)
			}
			if got, err := sheet.ResolveInput(spoiled); err == nil && got == id {
				t.Errorf("%s sets %s", spoiled, got)
			}
		}
	}
}

// withJunk returns a name with something that means nothing in each of the places where it could stand.
func withJunk(name string) []string {
	bare, scope, scoped := strings.Cut(name, "@")
	head, inside, _ := strings.Cut(strings.TrimSuffix(bare, ")"), "(")
	spoiled, brackets := []string{bare + "junk"}, bare[len(head):]
	for _, digits := range []string{"98", "1..3", "..3"} {
		spoiled = append(spoiled, head+digits+brackets)
	}
	forms := []string{"%s|junk", "%s|junk=1", "%s|x,junk", "%s|x;junk", "%s|x|junk", "%s,junk", "junk,%s", "junk;%s", "%s;junk", "%s,junk="}
	if inside != "" {
		forms = append(forms, "junk=%s", "%s=junk", "%s=")
		spoiled = append(spoiled, bare+"7", bare+"(junk)")
	}
	if at := strings.LastIndexAny(inside, ",;|") + 1; at > 0 && !strings.Contains(inside, `"`) {
		spoiled = append(spoiled, head+"("+inside[:at]+"junk="+inside[at:]+")")
	}
	for _, form := range forms {
		spoiled = append(spoiled, head+"("+fmt.Sprintf(form, inside)+")")
	}
	for k := range spoiled {
		if scoped {
			spoiled[k] += "@" + scope
		}
	}
	return append(spoiled, name+"@junk")
}

// specimens returns a name of each shape among the cells, and some for the families that have none there.
func specimens(sheet *ws.Sheet, cells []ws.ID) (names []string) {
	type shape struct {
		family             string
		positioned, scoped bool
		args               int
	}
	const longest = 200
	seen, met, brackets := map[shape]bool{}, map[string]bool{}, map[string]bool{"": true}
	for _, id := range cells {
		if s := (shape{id.Name, id.Pos != ws.NoPos, id.Scope != "", len(id.List())}); !seen[s] && len(id.Args) < longest {
			seen[s], met[id.Name], brackets[id.Args] = true, true, true
			names = append(names, id.String(), sheet.Shown(id))
		}
	}
	for _, family := range sheet.Names() {
		for _, pos := range []int{ws.NoPos, 2} {
			for _, args := range slices.Sorted(maps.Keys(brackets)) {
				if met[family] {
					break
				}
				guess := ws.ID{Name: family, Pos: pos, Args: args}.String()
				if _, err := sheet.Resolve(guess); err == nil {
					names = append(names, guess)
				}
			}
		}
	}
	return slices.Compact(names)
}
