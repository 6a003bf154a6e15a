package tokens

import (
	"strings"
	"testing"

	"github.com/tiktoken-go/tokenizer"
)

const chat = "Hey Dana! I finally moved the orders service to Postgres last night, and it wasn't as bad as we feared. " +
	"The nightly report still reads from the old cluster, so please don't switch that off before March. How was your trip?"

// Each sample's estimate must lie between 95% and most% of the real count.
var samples = []struct {
	name string
	most int
	text string
}{
	{"chat", 125, chat},
	{"technical prose", 125, "Authentication middleware must run before the rate limiter, because quotas are kept per tenant. " +
		"If the replica falls behind by more than thirty seconds, reads return to the primary automatically; " +
		"this is deliberate, and the on-call engineer needn't intervene unless latency stays high."},
	{"markdown", 125, "## Releasing\n\n1. **Tag** the commit: `git tag v1.4.0`\n2. Wait for [the build](https://ci.example.com/acme/api).\n\n" +
		"| Stage | Owner | Time |\n|---|---|---|\n| canary | Priya | 15 min |\n| full | Tomasz | 2 h |\n"},
	{"go", 125, "func (c *Cache) Get(ctx context.Context, key string) ([]byte, error) {\n\tc.mu.RLock()\n\tdefer c.mu.RUnlock()\n" +
		"\tif e, ok := c.entries[key]; ok && !e.expired(time.Now()) {\n\t\treturn e.value, nil\n\t}\n" +
		"\treturn nil, fmt.Errorf(\"get %q: %w\", key, ErrNotFound)\n}\n"},
	{"python", 125, "def retry(fn, attempts=3, base_delay=0.25):\n    for attempt in range(attempts):\n        try:\n            return fn()\n" +
		"        except TimeoutError as err:\n            log.warning(f\"attempt {attempt} failed: {err}\")\n" +
		"            time.sleep(base_delay * 2 ** attempt)\n    raise RuntimeError(\"gave up\")\n"},
	{"shell and sql", 125, "kubectl -n prod rollout restart deploy/api && psql \"$DATABASE_URL\" -c " +
		"'SELECT customer_id, COUNT(*) FROM orders WHERE created_at > NOW() GROUP BY 1 ORDER BY 2 DESC LIMIT 10;' | tee /tmp/top.txt"},
	{"json", 125, `{"results":[{"id":"7hq2m4x9c1ab","text":"We use MySQL for orders","at":"2026-03-04T09:15:00Z","tags":["db","ops"],"score":0.8312},` +
		`{"id":"9d3kfe02wq7t","text":"Staging uses port 8080","at":"2026-01-19T17:42:10Z","pinned":true}],"omitted":0}`},
	{"ids", 130, "7hq2m4x9c1ab 9d3kfe02wq7t zr5vn8pjy0gc k1xw6tbm3hs4 3f2b8c1e-7a4d-4e9b-b1c6-5d8e2f0a9c73"},
	{"hashes", 130, "9fceb02d0ae598e95dc970b74767f19372d61af8 78028f2415a7930cc609ed0591f76161f96db178f1c163151640f645f07db967"},
	{"base64", 130, "TG9hbSBpcyBtZW1vcnkgZm9yIGFnZW50cyB0aGF0IHN0YXlzIHRydWUuq7Lm2Xv9Rt4Bn8Kd3Wf6Hs1Zc5Jy0Pg7Ue2Ai9Ob4Tx8Nw+/Mr6=="},
	{"numbers", 125, "3.14159265358979 1,048,576 10.0.12.254:8443 2026-03-04 09:15:00 -273.15 1 2 3 5 8 13 21 99.95%"},
	{"emoji", 140, "Shipped 🚀🎉 thanks all ❤️ 👍🏽 ✅ tests 🔥🔥 ⚠️ flaky 👩‍💻 🇳🇴 😂"},
	{"french", 135, "Nous avons déplacé le service des commandes vers Postgres la semaine dernière, mais le rapport de nuit dépend encore de l'ancien serveur."},
	{"russian", 135, "На прошлой неделе мы перенесли сервис заказов на новую базу данных. Ночной отчёт пока читает из старого кластера, поэтому не выключайте его до марта."},
	{"ukrainian", 135, "Минулого тижня ми перенесли сервіс замовлень на нову базу даних. Нічний звіт досі читає зі старого кластера, тому не вимикайте його."},
	{"chinese", 145, "我们上周把订单服务迁移到了新的数据库。夜间报表仍然从旧集群读取数据，所以三月之前请不要关闭它。周末你想一起去爬山还是在家喝茶？"},
	{"traditional chinese", 135, "我們上週把訂單服務遷移到了新的資料庫。夜間報表仍然從舊叢集讀取資料，所以三月之前請不要關閉它。"},
	{"japanese", 135, "先週、注文サービスを新しいデータベースに移行しました。夜間のレポートはまだ古いクラスタを参照しているので、三月までは止めないでください。"},
	{"korean", 135, "지난주에 주문 서비스를 새 데이터베이스로 옮겼습니다. 야간 보고서는 아직 예전 클러스터를 읽고 있으니 삼월까지는 끄지 말아 주세요."},
}

func TestEstimateStaysCloseAboveRealTokenizers(t *testing.T) {
	counts := make([]int, len(samples))
	for _, encoding := range []tokenizer.Encoding{tokenizer.Cl100kBase, tokenizer.O200kBase} {
		codec, err := tokenizer.Get(encoding)
		if err != nil {
			t.Fatal(err)
		}
		for i, sample := range samples {
			n, err := codec.Count(sample.text)
			if err != nil {
				t.Fatal(err)
			}
			counts[i] = max(counts[i], n)
		}
	}
	for i, sample := range samples {
		got := Estimate(sample.text)
		if percent := 100 * got / counts[i]; percent < 95 || percent > sample.most {
			t.Errorf("%s: estimated %d of %d tokens (%d%%), want 95%% to %d%%", sample.name, got, counts[i], percent, sample.most)
		}
	}
}

func FuzzEstimateIsBounded(f *testing.F) {
	for _, seed := range []string{"", " ", "\xff", "a.b\t1 \n", chat} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		// A byte that is not UTF-8 is sent as three.
		if got := Estimate(s); got < (len(s)+31)/32 || got > 4*len(s) {
			t.Errorf("%d bytes are %d tokens", len(s), got)
		}
	})
}

func TestLongRunsCannotHideFromABudget(t *testing.T) {
	for _, unit := range []string{"a", "A", "7", " ", "\n", "\t", "-", "\xff", " \n"} {
		if got := Estimate(strings.Repeat(unit, 10_000)); got < 500 {
			t.Errorf("10,000 of %q are %d tokens, want at least 500", unit, got)
		}
	}
}

func TestEstimateDoesNotAllocate(t *testing.T) {
	for _, sample := range samples {
		if n := testing.AllocsPerRun(5, func() { Estimate(sample.text) }); n != 0 {
			t.Errorf("%s: %v allocations", sample.name, n)
		}
	}
}

func BenchmarkEstimate(b *testing.B) {
	b.SetBytes(int64(len(chat)))
	for b.Loop() {
		Estimate(chat)
	}
}
