package dev.lockweave.instrument.match;

import org.jspecify.annotations.Nullable;

/** Tells generated proxies and lambdas, which only pass a call on, from the classes behind them. */
public final class GeneratedProxies {
  private static final String[] MARKS = {
    "$$Lambda",
    "$$EnhancerBy",
    "$$FastClassBy",
    "$$SpringCGLIB$$",
    "$HibernateProxy",
    "$ByteBuddy$",
    "$MockitoMock$",
    "_$$_jvst",
    "_$$_javassist",
    "_$$_Weld",
    "$$Owb",
    "$$$view",
    "$$LocalBeanProxy",
  };

  private GeneratedProxies() {}

  public static boolean isGenerated(String className, @Nullable String superName) {
    if (className.indexOf('$') >= 0) {
      for (String mark : MARKS) {
        if (className.contains(mark)) {
          return true;
        }
      }
    }
    return "java.lang.reflect.Proxy".equals(superName) || className.endsWith("_ClientProxy");
  }
}
