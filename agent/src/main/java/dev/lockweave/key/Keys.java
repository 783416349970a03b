package dev.lockweave.key;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys that a call must hold. */
public interface Keys {
  List<String> of(@Nullable Object self, @Nullable Object[] args);

  static Keys parts(String stem, List<Expression> parts, Signature signature) {
    throw new UnsupportedOperationException();
  }

  static Keys each(String stem, List<Expression> values, Signature signature) {
    throw new UnsupportedOperationException();
  }

  static Keys digest(String stem, String methodName, Signature signature) {
    throw new UnsupportedOperationException();
  }
}
