package dev.lockweave.instrument.match;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/** What can be told of a class from its constant pool: enough to pass over nearly all of them. */
public final class ClassHeader {
  private static final int UTF8 = 1;

  public final String name;
  public final @Nullable String superName;

  /** The superclass, then the interfaces. */
  final List<String> supertypes;

  /** Whether it mentions an annotation that selects methods. */
  final boolean annotated;

  ClassHeader(byte[] classFile, List<byte[]> annotationDescriptors) {
    ClassReader reader = reader(classFile);
    List<String> supertypes = new ArrayList<>(2);
    this.name = reader.getClassName().replace('/', '.');
    this.superName = reader.getSuperName() == null ? null : shared(reader.getSuperName());
    if (superName != null) {
      supertypes.add(superName);
    }
    for (String implemented : reader.getInterfaces()) {
      supertypes.add(shared(implemented));
    }
    this.supertypes = supertypes;
    this.annotated = mentions(reader, classFile, annotationDescriptors);
  }

  /** Reads class files of Java releases newer than the library too. */
  public static ClassReader reader(byte[] classFile) {
    return OpenedClassReader.of(classFile, true);
  }

  private static String shared(String internalName) {
    return internalName.replace('/', '.').intern();
  }

  private static boolean mentions(ClassReader reader, byte[] classFile, List<byte[]> texts) {
    for (int item = 1; item < reader.getItemCount(); item++) {
      int at = reader.getItem(item);
      if (at > 0 && classFile[at - 1] == UTF8 && classFile[at + 2] == 'L') {
        int length = reader.readUnsignedShort(at);
        for (byte[] text : texts) {
          if (text.length == length
              && Arrays.equals(text, Arrays.copyOfRange(classFile, at + 2, at + 2 + length))) {
            return true;
          }
        }
      }
    }
    return false;
  }
}
