import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Finds the null checks and bounds checks that would keep a condition from throwing. */
final class GuardFinder extends TreePathScanner<Void, Void> {
    /** Each check, with its weight. */
    final Map<String, Double> guards = new LinkedHashMap<>();
    /** The values whose members the condition uses. */
    final List<Scope.Value> receivers = new ArrayList<>();
    /** Each way for the indices to be out of range: one at either end, or all of a grid's together. */
    final List<String> rangeTests = new ArrayList<>();
    private final Suggestions suggestions;
    private final TreePath condition;

    GuardFinder(Suggestions suggestions, TreePath condition) {
        this.suggestions = suggestions;
        this.condition = condition;
    }

    @Override
    public Void scan(Tree part, Void none) {
        if (part instanceof MemberSelectTree select) {
            receivers.add(suggestions.owner(condition, select));
            guards.put(select.getExpression() + " != null", 0.7);
        } else if (part instanceof ArrayAccessTree access) {
            addBoundsChecks(access.getIndex());
            rangeTests.add(outOfRange(access));
        } else if (part instanceof MethodInvocationTree call) {
            call.getArguments().forEach(this::addBoundsChecks);
        }
        return super.scan(part, none);
    }

    private void addBoundsChecks(Tree index) {
        TypeMirror type = suggestions.type(TreePath.getPath(condition, index));
        if (type != null && type.getKind() == TypeKind.INT) {
            guards.put(index + " >= 0", 0.4);
            rangeTests.add(index + " < 0");
            for (String size : suggestions.scope.sizes(type)) {
                guards.put(index + " < " + size, 0.2);
                rangeTests.add(index + " >= " + size);
            }
        }
    }

    private String outOfRange(ArrayAccessTree access) {
        String test = String.format("%1$s < 0 || %1$s >= %2$s.length", access.getIndex(), access.getExpression());
        return access.getExpression() instanceof ArrayAccessTree row ? outOfRange(row) + " || " + test : test;
    }
}
