package anchor

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestSlowAnswersAreKeptForThoseInAHurry(t *testing.T) {
	c := &Checkout{top: "top", cacheDir: t.TempDir()}
	synctest.Test(t, func(t *testing.T) {
		// ask has a second, unless it is patient, for work that takes so long and gives that time.
		ask := func(key string, takes time.Duration, patient bool, want time.Duration) {
			t.Helper()
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			if patient {
				ctx = t.Context()
			}
			got, _ := cached(c.treeAt(ctx, ""), fateLife, []any{key}, func() (time.Duration, error) {
				time.Sleep(takes)
				return takes, ctx.Err()
			})
			if got != want {
				t.Errorf("%s: got %v, want %v", key, got, want)
			}
		}
		const quick, slow, tooSlow = time.Millisecond, 500 * time.Millisecond, 2 * time.Second
		ask("quick", quick, false, quick)
		ask("quick", slow, false, slow)
		ask("quick", quick, false, slow)
		ask("quick", quick, true, quick)

		ask("long", tooSlow, false, 0)
		ask("long", quick, false, 0)
		ask("long", tooSlow, true, tooSlow)
		ask("long", quick, false, tooSlow)
		time.Sleep(fateLife)
		ask("long", quick, false, quick)
	})
}
