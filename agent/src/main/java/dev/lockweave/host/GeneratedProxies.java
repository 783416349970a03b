package dev.lockweave.host;

import org.jspecify.annotations.Nullable;

/** Recognises the classes that proxy libraries and the JVM generate at run time. */
public final class GeneratedProxies {
  private static final String[] MARKERS = {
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
    return hasGeneratedName(className) || "java.lang.reflect.Proxy".equals(superName);
  }

  public static boolean hasGeneratedName(String className) {
    if (className.indexOf('$') >= 0) {
      for (String marker : MARKERS) {
        if (className.contains(marker)) {
          return true;
        }
      }
    }
    return className.endsWith("_ClientProxy");
  }
}
