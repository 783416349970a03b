package dev.lockweave.key;

import dev.lockweave.text.Sha256;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A SHA-256 of values by their contents. The encoding is a protocol between releases: each value is
 * a tag and then its content, and everything of varying size has a length or an end mark.
 */
public final class ContentDigest {
  private static final int MAX_VALUES = 1_000_000;
  private static final long MAX_CHARACTERS = 64L << 20;
  private static final int MAX_DEPTH = 200;

  /** The objects being walked, so that a cycle is written as the distance to its start. */
  private final IdentityHashMap<Object, Integer> path = new IdentityHashMap<>();

  private final ByteBuffer pending = ByteBuffer.allocate(512);
  private MessageDigest sha = Sha256.start();
  private int values;
  private long characters;

  /** Returns false if the value was skipped, or held only values that were. */
  public boolean add(@Nullable Object value) {
    if (++values > MAX_VALUES) {
      throw tooLarge("hold more than 1,000,000 values");
    }
    if (value == null) {
      return mark('0', 0);
    }
    DigestStrategy strategy = DigestStrategy.of(value.getClass());
    if (strategy.kind == DigestKind.IGNORED) {
      return skip();
    } else if (value instanceof byte[]) {
      return bytes(ByteBuffer.wrap((byte[]) value));
    } else if (value instanceof ByteBuffer) {
      return bytes(((ByteBuffer) value).duplicate());
    }
    String scalar = KeyText.scalar(value);
    if (scalar != null) {
      return text(
          value instanceof Number ? 'N' : value instanceof CharSequence ? 'S' : 'V', scalar);
    }
    Integer start = path.get(value);
    if (start != null) {
      mark('^', path.size() - start);
      return false;
    }
    if (path.size() == MAX_DEPTH) {
      throw tooLarge("are nested more than " + MAX_DEPTH + " deep");
    }
    path.put(value, path.size());
    boolean hasContent = composite(value, strategy);
    path.remove(value);
    return hasContent;
  }

  public String hex() {
    flush();
    return Sha256.hex(sha.digest());
  }

  private boolean composite(Object value, DigestStrategy strategy) {
    List<@Nullable Object> standIn = strategy.standIn(value);
    if (standIn != null) {
      return sequence('R', standIn);
    } else if (value instanceof Map || value instanceof Collection || value.getClass().isArray()) {
      return elements(value, strategy);
    } else if (strategy.kind == DigestKind.FIELDS) {
      return fields(value, strategy);
    }
    boolean printable =
        strategy.kind == DigestKind.PRINTED && !JavaTypes.hasIdentityText(value.getClass());
    String text = printable ? value.toString() : null;
    if (text == null || IdentityChecks.isShownIn(text, value)) {
      throw new KeyException(unreadable(value.getClass()));
    }
    return text('V', text);
  }

  private boolean elements(Object container, DigestStrategy strategy) {
    boolean hasContent =
        container instanceof Map
            ? unordered('M', ((Map<?, ?>) container).entrySet())
            : JavaTypes.isOrdered(container)
                ? sequence('L', JavaTypes.elements(container))
                : unordered('U', JavaTypes.elements(container));
    if (!strategy.fields.isEmpty()) {
      hasContent |= fields(container, strategy);
    }
    return hasContent;
  }

  private boolean fields(Object value, DigestStrategy strategy) {
    text('O', strategy.className);
    boolean hasContent = strategy.fields.isEmpty();
    for (Field field : strategy.fields) {
      Object held = Members.read(field, value);
      // Left out, so that a release which adds a field agrees with the last until the field is set.
      if (held == null) {
        hasContent = true;
      } else {
        text('F', field.getName());
        hasContent |= add(held);
      }
    }
    mark('.', 0);
    return hasContent;
  }

  private boolean sequence(char tag, Iterable<?> elements) {
    mark(tag, 0);
    boolean hasContent = false;
    int count = 0;
    for (Object element : elements) {
      hasContent |= add(element);
      count++;
    }
    mark('.', 0);
    return hasContent || count == 0;
  }

  private boolean unordered(char tag, Iterable<?> elements) {
    flush();
    MessageDigest outer = sha;
    sha = Sha256.start();
    List<String> digests = new ArrayList<>();
    boolean hasContent = false;
    for (Object element : elements) {
      hasContent |= add(element);
      digests.add(hex());
    }
    sha = outer;
    Collections.sort(digests);
    mark(tag, digests.size());
    digests.forEach(this::write);
    return hasContent || digests.isEmpty();
  }

  private boolean bytes(ByteBuffer bytes) {
    count(bytes.remaining());
    mark('B', bytes.remaining());
    flush();
    sha.update(bytes);
    return true;
  }

  private boolean text(char tag, String text) {
    count(text.length());
    mark(tag, text.length());
    write(text);
    return true;
  }

  /** As UTF-16, because encoders turn every lone surrogate into the same question mark. */
  private void write(String text) {
    for (int i = 0; i < text.length(); i++) {
      room(Character.BYTES).putChar(text.charAt(i));
    }
  }

  private boolean skip() {
    mark('-', 0);
    return false;
  }

  private boolean mark(char tag, int number) {
    room(1 + Integer.BYTES).put((byte) tag).putInt(number);
    return true;
  }

  private ByteBuffer room(int bytes) {
    if (pending.remaining() < bytes) {
      flush();
    }
    return pending;
  }

  private void flush() {
    sha.update(pending.array(), 0, pending.position());
    pending.clear();
  }

  private void count(int more) {
    characters += more;
    if (characters > MAX_CHARACTERS) {
      throw tooLarge("hold more than 64 Mi characters and bytes");
    }
  }

  /** Leaving such a value out would make different requests look like repeats. */
  public static String unreadable(Class<?> type) {
    return "the content of a " + type.getTypeName() + " cannot be compared. Give the rule a 'key'";
  }

  private static KeyException tooLarge(String how) {
    return new KeyException("they " + how + ". Give the rule a 'key'");
  }
}
