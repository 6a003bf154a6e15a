// Encoder times package local beside ONNX Runtime and PyTorch, and prints a Markdown table. From
// the repository's root, with a Python that has onnxruntime, torch, transformers and tokenizers<1:
//
//	go run ./bench/encoder -model DIR -fp32 fp32.onnx -int8 int8.onnx
//
// export.py makes the ONNX files. Every side goes from text to unit vectors. They take turns, and
// each keeps its best time for each input, so that other load on the machine favours none.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/embedding/local"
	"github.com/loam-memory/loam/internal/encoder/simd"
)

//go:embed peer.py
var script string

var (
	python  = flag.String("python", "python3", "the Python to run the peers with")
	model   = flag.String("model", "", "the model's `folder`")
	fp32    = flag.String("fp32", "", "the same model as an ONNX `file`")
	int8s   = flag.String("int8", "", "the same model as a quantised ONNX `file`")
	threads = flag.String("threads", "1,2", "the numbers of threads to try")
	rounds  = flag.Int("rounds", 4, "how many turns each side takes")
	size    = flag.Int("batch", 16, "how many texts a batch has")
)

// A runtime embeds texts, and returns the seconds that took.
type runtime func(texts []string) (float64, error)

// The runtimes, in the order of the table's columns.
const (
	loam = iota
	onnxFP32
	torchFP32
	onnxInt8
)

func main() {
	flag.Parse()
	if *model == "" || *fp32 == "" || *int8s == "" {
		flag.Usage()
		os.Exit(2)
	}
	fmt.Printf("Kernels: %s. The ratio is Loam's speed over that of the faster fp32 peer.\n\n", simd.Name())
	fmt.Println("| Measure | Threads | Loam | ONNX Runtime fp32 | PyTorch fp32 | Ratio | ONNX Runtime int8 |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|")
	for field := range strings.SplitSeq(*threads, ",") {
		n, err := strconv.Atoi(field)
		if err == nil {
			err = compare(n)
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "encoder:", err)
			os.Exit(1)
		}
	}
}

func compare(threads int) error {
	e, err := local.Open(*model, local.Options{Threads: threads})
	if err != nil {
		return err
	}
	defer e.Close()
	runtimes := []runtime{func(texts []string) (float64, error) {
		start := time.Now()
		_, err := e.Embed(context.Background(), embedding.Passage, texts)
		return time.Since(start).Seconds(), err
	}}
	for _, file := range []string{*fp32, "", *int8s} {
		run, stop, err := startPeer(file, threads)
		if err != nil {
			return err
		}
		defer stop()
		runtimes = append(runtimes, run)
	}

	// The inputs are single queries, and then one batch.
	inputs := slices.Collect(slices.Chunk(texts(9, 12, 16), 1))
	inputs = append(inputs, texts(*size, 20, 200))
	best, err := bestTimes(runtimes, inputs)
	if err != nil {
		return err
	}
	var q, b []float64 // for each runtime, the milliseconds of the median query, and texts a second in the batch
	for _, seconds := range best {
		queries := seconds[:len(inputs)-1]
		slices.Sort(queries)
		q = append(q, 1e3*queries[len(queries)/2])
		b = append(b, float64(*size)/seconds[len(inputs)-1])
	}
	fmt.Printf("| Query of 12-16 tokens, median ms | %d | %.2f | %.2f | %.2f | %.2f | %.2f |\n",
		threads, q[loam], q[onnxFP32], q[torchFP32], min(q[onnxFP32], q[torchFP32])/q[loam], q[onnxInt8])
	fmt.Printf("| Batch of 20-200 tokens, texts/s | %d | %.1f | %.1f | %.1f | %.2f | %.1f |\n",
		threads, b[loam], b[onnxFP32], b[torchFP32], b[loam]/max(b[onnxFP32], b[torchFP32]), b[onnxInt8])
	return nil
}

// bestTimes returns the fewest seconds that each runtime took for each input.
func bestTimes(runtimes []runtime, inputs [][]string) ([][]float64, error) {
	best := make([][]float64, len(runtimes))
	for i, run := range runtimes {
		best[i] = slices.Repeat([]float64{math.Inf(1)}, len(inputs))
		// This waits for the peer to load, which would otherwise slow the first round.
		if _, err := run(inputs[0]); err != nil {
			return nil, err
		}
	}
	for range *rounds {
		for i, run := range runtimes {
			// A peer's threads spin for a while after a call.
			time.Sleep(200 * time.Millisecond)
			for j, input := range inputs {
				seconds, err := run(input)
				if err != nil {
					return nil, err
				}
				best[i][j] = min(best[i][j], seconds)
			}
		}
	}
	return best, nil
}

// texts returns n texts of least to most tokens, counting [CLS] and [SEP].
func texts(n, least, most int) []string {
	words := strings.Fields("we moved the service to a new database after its queue failed twice under heavy load") // a token each
	r := rand.New(rand.NewPCG(1, 2))
	all := make([]string, n)
	for i := range all {
		for range least + r.IntN(most-least+1) - 2 {
			all[i] += " " + words[r.IntN(len(words))]
		}
	}
	return all
}

// startPeer starts ONNX Runtime on file, or PyTorch if file is empty.
func startPeer(file string, threads int) (run runtime, stop func(), err error) {
	name := "PyTorch"
	cmd := exec.Command(*python, "-c", script, *model, strconv.Itoa(threads))
	if file != "" {
		name = file + " in ONNX Runtime"
		cmd.Args = append(cmd.Args, file)
	}
	cmd.Env = append(os.Environ(), "OPENBLAS_NUM_THREADS=1")
	cmd.Stderr = os.Stderr
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return nil, nil, err
	}
	run = func(texts []string) (seconds float64, err error) {
		if err = json.NewEncoder(in).Encode(texts); err == nil {
			_, err = fmt.Fscanln(out, &seconds)
		}
		if err != nil {
			return 0, fmt.Errorf("running %s: %w", name, err)
		}
		return seconds, nil
	}
	stop = func() {
		in.Close()
		_ = cmd.Wait()
	}
	return run, stop, nil
}
