package main

import (
	"fmt"
	"slices"
	"time"
)

type results struct {
	memories                    int
	matched                     []int
	imported, uncached, erased  process
	ftsInsert                   time.Duration
	fileSize                    int64
	warm, mixed, revised, write pair
	supersede, merge, retract   []time.Duration
	cold, hook, writeSmall      []time.Duration
	coldMemory                  int64
}

type pair struct{ loam, baseline []time.Duration }

func percentile[T int | time.Duration](samples []T, p int) T {
	return slices.Sorted(slices.Values(samples))[len(samples)*p/100]
}

// A row is one figure, either a time or a size, and the baseline that it is compared with.
type row struct {
	name     string
	time     time.Duration
	bytes    int64
	baseline time.Duration
	against  string
}

func compare(name string, p pair, at int, against string) row {
	return row{name: fmt.Sprintf("%s, p%d", name, at), time: percentile(p.loam, at), baseline: percentile(p.baseline, at), against: against}
}

func (r *results) rows() []row {
	return []row{
		compare("Warm recall", r.warm, 50, "FTS5"),
		compare("Warm recall", r.warm, 95, "FTS5"),
		compare("Recall after a write", r.mixed, 50, "FTS5"),
		compare("Recall after a write", r.mixed, 95, "FTS5"),
		compare("Cold `loam recall` process", pair{r.cold, r.warm.baseline}, 50, "warm FTS5"),
		{name: "Its peak memory", bytes: r.coldMemory},
		compare("Prompt hook process", pair{r.hook, r.cold}, 50, "cold recall"),
		{name: "Cold recall with no index cache", time: r.uncached.Time},
		{name: "Its peak memory", bytes: r.uncached.Memory},
		{name: "`loam import` process", time: r.imported.Time, baseline: r.ftsInsert, against: "FTS5 insert"},
		{name: "Its peak memory", bytes: r.imported.Memory},
		{name: "The store's file", bytes: r.fileSize},
		compare("Remember", r.write, 50, "bare commit"),
		compare("Remember", pair{r.write.loam, r.writeSmall}, 50, "in a new store"),
		compare("Supersede", pair{r.supersede, r.write.loam}, 50, "remember"),
		compare("Merge of two", pair{r.merge, r.write.loam}, 50, "remember"),
		compare("Retract", pair{r.retract, r.write.loam}, 50, "remember"),
		compare("Recall after those revisions", r.revised, 50, "FTS5"),
		{name: "`loam erase` process, one memory", time: r.erased.Time},
	}
}

// print prints a Markdown table, with the growth since an earlier trial if there was one.
func (r *results) print(rows []row, earlier *results) {
	matchedPercent := 100 * float64(percentile(r.matched, 50)) / float64(r.memories)
	fmt.Printf("\n%d memories; the median query matches %.0f%% of them\n\n", r.memories, matchedPercent)
	printRows(rows, earlier)
}

func printRows(rows []row, earlier *results) {
	heading, rule := "| | Loam | Baseline | Ratio |", "|---|---|---|---|"
	if earlier != nil {
		heading += " Growth |"
		rule += "---|"
	}
	fmt.Printf("%s\n%s\n", heading, rule)
	for i, row := range rows {
		figure := duration(row.time)
		var baseline, ratio string
		if row.time == 0 {
			figure = fmt.Sprintf("%.0f MB", float64(row.bytes)/1e6)
		}
		if row.baseline != 0 {
			baseline = duration(row.baseline) + ", " + row.against
			ratio = fmt.Sprintf("%.2f× the time", float64(row.time)/float64(row.baseline))
			if row.baseline > 2*row.time {
				ratio = fmt.Sprintf("%.3g× faster", float64(row.baseline)/float64(row.time))
			}
		}
		fmt.Printf("| %s | %s | %s | %s |", row.name, figure, baseline, ratio)
		if earlier != nil {
			was := earlier.rows()[i]
			fmt.Printf(" %.1f× |", float64(int64(row.time)+row.bytes)/float64(int64(was.time)+was.bytes))
		}
		fmt.Println()
	}
}

func duration(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%.3g ms", float64(d)/float64(time.Millisecond))
}
