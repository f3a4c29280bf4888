package bench;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** Runs the calls that the arguments name, or all of them, through JMH, and prints a table. */
final class Report {
  private static final Set<Ids.Call> ALSO_ON_TWO_THREADS =
      EnumSet.range(Ids.Call.V7_IDMILL, Ids.Call.V4_JDK);

  private Report() {}

  public static void main(String[] names) throws RunnerException {
    System.out.printf(
        "| Java %s | Nanoseconds | Bytes allocated | Nanoseconds on each of two threads |%n",
        Runtime.version().feature());
    System.out.println("|---|--:|--:|--:|");
    for (Ids.Call call : Ids.Call.values()) {
      if (names.length == 0 || List.of(names).contains(call.name())) {
        printRow(call);
      }
    }
  }

  /** Two threads get the median, because in the fastest batch they may not have overlapped. */
  private static void printRow(Ids.Call call) throws RunnerException {
    RunResult alone = run(call, 1);
    System.out.printf(
        "| %s | %.0f | %.0f | %s |%n",
        call.title,
        timesOf(alone).getMin(),
        alone.getSecondaryResults().get("gc.alloc.rate.norm").getScore(),
        ALSO_ON_TWO_THREADS.contains(call)
            ? String.valueOf(Math.round(timesOf(run(call, 2)).getPercentile(50)))
            : "");
  }

  private static Statistics timesOf(RunResult result) {
    return result.getPrimaryResult().getStatistics();
  }

  private static RunResult run(Ids.Call call, int threads) throws RunnerException {
    return new Runner(
            new OptionsBuilder()
                .param("call", call.name())
                .threads(threads)
                .mode(Mode.SampleTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .warmupIterations(1)
                .warmupTime(TimeValue.seconds(1))
                .measurementIterations(2)
                .measurementTime(TimeValue.seconds(1))
                .addProfiler(GCProfiler.class)
                .verbosity(VerboseMode.SILENT)
                .shouldFailOnError(true)
                .build())
        .runSingle();
  }
}
