package bench;

import com.fasterxml.uuid.Generators;
import com.fasterxml.uuid.NoArgGenerator;
import com.github.f4b6a3.ulid.UlidCreator;
import com.github.f4b6a3.uuid.UuidCreator;
import idmill.Ulid;
import idmill.Uuid7;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.UUID;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** The calls that are timed. Each runs in a JVM of its own, where the switch has one way. */
@State(Scope.Benchmark)
public class Ids {
  /** Is longer than any generator's buffer, so that no sample is spared a refill. */
  private static final int BATCH = 8192;

  private static final Duration WARM_UP = Duration.ofSeconds(2);
  private static final NoArgGenerator JUG = Generators.timeBasedEpochGenerator();

  @Param public Call call;

  /** Each of idmill's calls, and after it its peers. */
  public enum Call {
    V7_IDMILL("`Uuid7.next()`"),
    V7_UUID_CREATOR("uuid-creator, `getTimeOrderedEpoch()`"),
    V7_JUG("JUG, `timeBasedEpochGenerator()`"),
    V4_JDK("`UUID.randomUUID()`"),
    ULID_IDMILL("`Ulid.next()`"),
    ULID_ULID_CREATOR("ulid-creator, `getUlid().toString()`");

    final String title;

    Call(String title) {
      this.title = title;
    }
  }

  /** Warms up by CPU time, so that the code is compiled however busy the machine is. */
  @Setup
  public void warmUp(Blackhole sink) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long end = threads.getCurrentThreadCpuTime() + WARM_UP.toNanos();
    while (threads.getCurrentThreadCpuTime() < end) {
      batch(sink);
    }
  }

  /** Makes one batch of calls. */
  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void batch(Blackhole sink) {
    for (int i = 0; i < BATCH; i++) {
      once(sink);
    }
  }

  private void once(Blackhole sink) {
    switch (call) {
      case V7_IDMILL -> sink.consume(Uuid7.next());
      case V7_UUID_CREATOR -> sink.consume(UuidCreator.getTimeOrderedEpoch());
      case V7_JUG -> sink.consume(JUG.generate());
      case V4_JDK -> sink.consume(UUID.randomUUID());
      case ULID_IDMILL -> sink.consume(Ulid.next());
      case ULID_ULID_CREATOR -> sink.consume(UlidCreator.getUlid().toString());
      default -> throw new AssertionError(call);
    }
  }
}
