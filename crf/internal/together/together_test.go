package together

import "testing"

func TestAPanicReachesWhoeverWaits(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "in a part" {
			t.Errorf("recovered %v", cause)
		}
	}()
	var g Group
	g.Go(func() {})
	g.Go(func() { panic("in a part") })
	g.Wait()
}
