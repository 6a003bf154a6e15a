// Encoder times package local beside ONNX Runtime, and prints a Markdown table. From the
// repository's root, with a Python that has onnxruntime and tokenizers:
//
//	go run ./bench/encoder -model DIR -fp32 model.onnx -int8 model_quantized.onnx
//
// Both sides go from text to unit vectors. They take turns, and each keeps its best round,
// so that other load on the machine favours neither.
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
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loam-memory/loam/embedding"
	"github.com/loam-memory/loam/embedding/local"
	"github.com/loam-memory/loam/internal/encoder/simd"
)

//go:embed ort.py
var script string

var (
	python  = flag.String("python", "python3", "the Python to run ONNX Runtime with")
	model   = flag.String("model", "", "the model's `folder`")
	fp32    = flag.String("fp32", "", "the same model as an ONNX `file`")
	int8s   = flag.String("int8", "", "the same model as a quantised ONNX `file`")
	threads = flag.String("threads", "1,2", "the numbers of threads to try")
	rounds  = flag.Int("rounds", 5, "how many turns each side takes")
)

// A runtime embeds texts, and returns the seconds that took.
type runtime func(texts []string) (float64, error)

func main() {
	flag.Parse()
	if *model == "" || *fp32 == "" || *int8s == "" {
		flag.Usage()
		os.Exit(2)
	}
	fmt.Printf("Kernels: %s. A ratio above 1 means that Loam is faster.\n\n", simd.Name())
	fmt.Println("| Measure | Threads | Loam | ONNX Runtime fp32 | Ratio | ONNX Runtime int8 | Ratio |\n|---|--:|--:|--:|--:|--:|--:|")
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
	for _, file := range []string{*fp32, *int8s} {
		run, stop, err := startONNX(file, threads)
		if err != nil {
			return err
		}
		defer stop()
		runtimes = append(runtimes, run)
	}

	queries, batch := texts(41, 12, 16), texts(64, 20, 200)
	// The best time of each runtime, in seconds, for one query and for the batch.
	q := slices.Repeat([]float64{math.Inf(1)}, 3)
	b := slices.Repeat([]float64{math.Inf(1)}, 3)
	for range *rounds {
		for i, run := range runtimes {
			// ONNX Runtime's threads spin for a while after a call.
			time.Sleep(200 * time.Millisecond)
			latencies := make([]float64, len(queries))
			for j := range queries {
				if latencies[j], err = run(queries[j : j+1]); err != nil {
					return err
				}
			}
			slices.Sort(latencies)
			seconds, err := run(batch)
			if err != nil {
				return err
			}
			q[i] = min(q[i], latencies[len(latencies)/2])
			b[i] = min(b[i], seconds)
		}
	}
	n := float64(len(batch))
	fmt.Printf("| Query of 12-16 tokens, median ms | %d | %.2f | %.2f | %.2f | %.2f | %.2f |\n",
		threads, 1e3*q[0], 1e3*q[1], q[1]/q[0], 1e3*q[2], q[2]/q[0])
	fmt.Printf("| Batch of 20-200 tokens, texts/s | %d | %.0f | %.0f | %.2f | %.0f | %.2f |\n",
		threads, n/b[0], n/b[1], b[1]/b[0], n/b[2], b[2]/b[0])
	return nil
}

// texts returns n texts of least to most tokens, counting [CLS] and [SEP].
func texts(n, least, most int) []string {
	words := strings.Fields("we moved the service to a new database after its queue failed twice under heavy load") // a token each
	r := rand.New(rand.NewPCG(1, 2))
	all := make([]string, n)
	for i := range all {
		for range least + r.IntN(most-least+1) - 2 {
			all[i] += words[r.IntN(len(words))] + " "
		}
	}
	return all
}

func startONNX(file string, threads int) (run runtime, stop func(), err error) {
	cmd := exec.Command(*python, "-c", script, filepath.Join(*model, "tokenizer.json"), file, strconv.Itoa(threads))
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
			return 0, fmt.Errorf("running %s in ONNX Runtime: %w", file, err)
		}
		return seconds, nil
	}
	stop = func() {
		in.Close()
		_ = cmd.Wait()
	}
	return run, stop, nil
}
