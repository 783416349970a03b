package com.acme.oldlibraries;

import com.acme.bank.Teller;
import io.netty.util.Version;
import java.util.Collections;
import java.util.Map;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.implementation.FixedValue;
import net.bytebuddy.matcher.ElementMatchers;
import org.mvel2.MVEL;
import org.mvel2.optimizers.OptimizerFactory;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;
import org.yaml.snakeyaml.Yaml;

/**
 * {@code BankWithOldLibraries REDIS_URL}: the bank, using old copies of every library that the
 * agent has.
 */
public final class BankWithOldLibraries {
  private final Teller teller = new Teller();
  private final RedissonClient redisson;

  private BankWithOldLibraries(String url) {
    Config config = new Config().setCodec(StringCodec.INSTANCE).setNettyThreads(2);
    config.useSingleServer().setAddress(url).setConnectionMinimumIdleSize(1).setTimeout(60_000);
    redisson = Redisson.create(config);
  }

  public static void main(String[] args) {
    BankWithOldLibraries bank = new BankWithOldLibraries(args[0]);
    Teller.serve(bank::answer);
    bank.redisson.shutdown();
  }

  private String answer(String command) {
    String[] words = command.split(" ");
    switch (words[0]) {
      case "libraries":
        return useLibraries();
      case "try-lock":
        return String.valueOf(redisson.getLock(words[1]).tryLock());
      default:
        return teller.answer(command);
    }
  }

  private static String useLibraries() {
    Map<String, Object> yaml = new Yaml().load("sum: 1 + 2");
    return String.join(
        " ",
        jarOf(Redisson.class),
        Version.identify().get("netty-common").artifactVersion(),
        jarOf(Yaml.class),
        jarOf(MVEL.class),
        jarOf(ByteBuddy.class),
        MVEL.evalToString((String) yaml.get("sum"), Collections.emptyMap()),
        OptimizerFactory.getDefaultAccessorCompiler().getClass().getSimpleName(),
        generated().toString());
  }

  private static Object generated() {
    try {
      return new ByteBuddy()
          .subclass(Object.class)
          .method(ElementMatchers.isToString())
          .intercept(FixedValue.value("generated"))
          .make()
          .load(BankWithOldLibraries.class.getClassLoader())
          .getLoaded()
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String jarOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation().getPath().replaceAll(".*/", "");
  }
}
