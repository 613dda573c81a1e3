import com.sun.source.tree.ArrayAccessTree;
import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ReturnTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/**
 * Lists the small edits to one source that take its types to find: a line "suggestion START END WEIGHT TEXT" for each.
 * The number given with each edit is its weight, from 0 to 1, which says how often that kind of edit is the fix. It is
 * written in thousandths.
 */
final class Suggester extends TreePathScanner<Void, Void> {
    /** An edit of this many characters or more is no small fix. */
    private static final int TOO_LONG = 400;
    /** Each operator that a suggested test may hold, with its opposite. */
    private static final List<Map.Entry<String, String>> OPPOSITES = List.of(
            Map.entry(" != ", " == "), Map.entry(" == ", " != "), Map.entry(" >= ", " < "), Map.entry(" < ", " >= "));

    private final CompilationUnitTree unit;
    private final Trees trees;
    private final Scope scope;
    /** The source's character literals, other than escapes. */
    private final List<String> characters;
    private final StringBuilder lines = new StringBuilder();
    /** The return type of the method being scanned, or null outside any method. */
    private TypeMirror returnType;

    private Suggester(JavacTask task, CompilationUnitTree unit) {
        this.unit = unit;
        trees = Trees.instance(task);
        scope = new Scope(task);
        characters = Pattern.compile("'.'").matcher(unit.toString()).results().map(MatchResult::group).distinct().toList();
    }

    /** Walks a source that javac has analysed, and returns the lines of its suggestions. */
    static String suggest(JavacTask task, CompilationUnitTree unit) {
        Suggester suggester = new Suggester(task, unit);
        suggester.scan(new TreePath(unit), null);
        return suggester.lines.toString();
    }

    @Override
    public Void scan(Tree tree, Void none) {
        if (tree == null || end(tree) < 0) {
            return null;
        }
        TreePath path = new TreePath(getCurrentPath(), tree);
        Element element = trees.getElement(path);
        Scope.Mark outside = scope.mark();
        TypeMirror outerReturnType = returnType;
        if (tree instanceof ClassTree) {
            scope.enter(element);
        } else if (tree instanceof MethodTree && element instanceof ExecutableElement method) {
            returnType = method.getReturnType();
        } else if (tree instanceof StatementTree statement) {
            suggestForStatement(statement, path.getParentPath().getLeaf());
        } else if (tree instanceof ExpressionTree && type(path) != null) {
            suggestForExpression(path, element);
        }
        if (Outliner.condition(tree) != null) {
            suggestForCondition(new TreePath(path, Outliner.condition(tree)));
        }
        super.scan(tree, none);
        if (tree instanceof BlockTree block && returnType != null && !endsInJump(block)) {
            String near = block.getStatements().isEmpty() ? "" : last(block).toString();
            suggestMissingStatement(end(block) - 1, true, near);
        }
        returnType = outerReturnType;
        scope.restore(outside);
        if (tree instanceof VariableTree && element instanceof VariableElement variable
                && !variable.getKind().isField()) {
            scope.add(variable);
        }
        return null;
    }

    private void suggestForExpression(TreePath path, Element element) {
        Tree tree = path.getLeaf();
        Tree parent = path.getParentPath().getLeaf();
        TypeMirror type = type(path);
        boolean isCalled = parent instanceof MethodInvocationTree call && call.getMethodSelect() == tree;
        if (isCalled && element instanceof ExecutableElement method) {
            suggestOtherMethods(path, method);
            return;
        }
        // An index into a circular array may need to wrap round.
        if (tree instanceof BinaryTree && type.getKind() == TypeKind.INT && !(parent instanceof BinaryTree)) {
            scope.sizes(type).forEach(size -> replace(tree, 0.3, "(" + tree + ") % " + size));
        }
        if (tree instanceof MemberSelectTree select && select.getIdentifier().contentEquals("length")) {
            suggestOtherDimension(owner(path, select), select);
        }
        if (tree.getKind() == Tree.Kind.EQUAL_TO || tree.getKind() == Tree.Kind.NOT_EQUAL_TO) {
            suggestOppositeOfOthers(path);
        }
        if (tree instanceof LiteralTree literal) {
            suggestForLiteral(literal, literal.getValue() == null ? typeOfNull(path) : type, parent);
        }
        boolean isValue = element instanceof VariableElement
                || tree instanceof MethodInvocationTree
                || tree instanceof ArrayAccessTree;
        if (isValue && type.getKind() != TypeKind.VOID && !(parent instanceof ExpressionStatementTree)) {
            suggestOtherVariables(path, type);
            if (!(parent instanceof AssignmentTree assignment && assignment.getVariable() == tree)) {
                suggestOtherValues(tree, type, parent);
            }
        }
    }

    /** Suggests the columns of a grid for its rows, and the reverse. */
    private void suggestOtherDimension(Scope.Value array, MemberSelectTree length) {
        if (array.type() instanceof ArrayType outer && outer.getComponentType().getKind() == TypeKind.ARRAY) {
            replace(length, 0.9, array.text() + "[0].length");
        } else if (length.getExpression() instanceof ArrayAccessTree row) {
            replace(length, 0.9, row.getExpression() + ".length");
        }
    }

    /** Suggests "kind != WALL" for "kind == OPEN", and the reverse. They differ where there is a third kind. */
    private void suggestOppositeOfOthers(TreePath path) {
        BinaryTree comparison = (BinaryTree) path.getLeaf();
        ExpressionTree constant = comparison.getRightOperand();
        List<String> others = List.of();
        if (constant.getKind() == Tree.Kind.CHAR_LITERAL) {
            others = characters;
        } else if (trees.getElement(new TreePath(path, constant)) instanceof VariableElement field) {
            String owner = constant instanceof MemberSelectTree select ? select.getExpression() + "." : "";
            others = scope.constantsBeside(field).stream().map(name -> owner + name).toList();
        }
        String opposite = comparison.getKind() == Tree.Kind.EQUAL_TO ? " != " : " == ";
        for (String other : others) {
            replace(comparison, 0.4, comparison.getLeftOperand() + opposite + other);
        }
    }

    private void suggestOtherMethods(TreePath path, ExecutableElement method) {
        Tree tree = path.getLeaf();
        TypeMirror owner = null;
        if (tree instanceof MemberSelectTree select) {
            owner = type(new TreePath(path, select.getExpression()));
        }
        for (String name : scope.methodsLike(owner, method)) {
            add(end(tree) - method.getSimpleName().length(), end(tree), 0.55, name);
        }
    }

    /** Suggests another variable or member of the same type, and one link more or less in "node.next". */
    private void suggestOtherVariables(TreePath path, TypeMirror type) {
        Tree tree = path.getLeaf();
        List<Scope.Value> alike = scope.variables(type);
        replaceWithEach(tree, tree instanceof IdentifierTree ? 1.2 / (1.5 + 0.3 * alike.size()) : 0.2, alike);
        Tree member = tree;
        if (tree instanceof MethodInvocationTree call && call.getArguments().isEmpty()) {
            member = call.getMethodSelect();
        }
        if (member instanceof MemberSelectTree select) {
            Scope.Value owner = owner(path, select);
            replaceWithEach(tree, 0.55, scope.parts(owner, type));
            if (scope.isSame(owner.type(), type)) {
                replace(tree, 0.55, owner.text());
            }
        }
        replaceWithEach(tree, 0.3, scope.parts(new Scope.Value(tree.toString(), type), type));
    }

    /** For a value that is read, suggests one more, one less, and the members of other variables. */
    private void suggestOtherValues(Tree tree, TypeMirror type, Tree parent) {
        if (type.getKind() == TypeKind.INT) {
            boolean needsParentheses = parent instanceof BinaryTree || parent.getKind() == Tree.Kind.UNARY_MINUS;
            String format = needsParentheses ? "(%s %s 1)" : "%s %s 1";
            replace(tree, 0.3, String.format(format, tree, "-"));
            replace(tree, 0.3, String.format(format, tree, "+"));
        }
        for (Scope.Value holder : scope.variables()) {
            replaceWithEach(tree, 0.05, scope.parts(holder, type));
        }
    }

    /** Suggests a variable in place of a literal, such as "args[0]" for a fixed file name. */
    private void suggestForLiteral(LiteralTree literal, TypeMirror type, Tree parent) {
        boolean isText = literal.getValue() instanceof String;
        if (" ".equals(literal.getValue()) && parent.toString().contains("split(")) {
            replace(literal, 0.9, "\"\\\\s+\"");
        }
        if (type == null || isText && !(parent instanceof NewClassTree || parent instanceof VariableTree)) {
            return;
        }
        replaceWithEach(literal, literal.getValue() == null ? 0.6 : 0.2, scope.variables(type));
        for (Scope.Value holder : scope.variables()) {
            if (isText && holder.type().toString().equals("java.lang.String[]")) {
                replace(literal, 0.6, holder.text() + "[0]");
            }
            replaceWithEach(literal, 0.06, scope.parts(holder, type));
        }
    }

    /** The type that a null literal stands for, or null if its context does not tell. */
    private TypeMirror typeOfNull(TreePath path) {
        TreePath parent = path.getParentPath();
        if (parent.getLeaf() instanceof ReturnTree) {
            return returnType;
        }
        return parent.getLeaf() instanceof BinaryTree ? null : type(parent);
    }

    /** Suggests the tests that a condition may lack. */
    private void suggestForCondition(TreePath path) {
        Tree tree = path.getLeaf();
        suggestRenaming(tree);
        // The parentheses of an if or a while are part of its condition, and it must keep a pair.
        boolean isParenthesized = tree.getKind() == Tree.Kind.PARENTHESIZED;
        String format = isParenthesized ? "(%s)" : "%s";
        String old = isParenthesized ? tree.toString() : "(" + tree + ")";
        GuardFinder finder = new GuardFinder(path);
        finder.scan(path, null);
        finder.guards.forEach((guard, weight) -> {
            replace(tree, weight, String.format(format, guard + " && " + old));
            replace(tree, weight, String.format(format, negated(guard) + " || " + old));
        });
        extraTests(finder.receivers, path.getParentPath().getLeaf().toString()).forEach((test, weight) -> {
            for (String extra : List.of(test, negated(test))) {
                replace(tree, weight, String.format(format, old + " && " + extra));
                replace(tree, weight * 0.7, String.format(format, old + " || " + extra));
                replace(tree, weight * 0.4, String.format(format, extra + " && " + old));
                replace(tree, weight * 0.4, String.format(format, extra));
            }
        });
    }

    /** Finds the null checks and bounds checks that would keep a condition from throwing. */
    private final class GuardFinder extends TreePathScanner<Void, Void> {
        /** Each check, with its weight. */
        final Map<String, Double> guards = new LinkedHashMap<>();
        /** The values whose members the condition uses. */
        final List<Scope.Value> receivers = new ArrayList<>();
        /** Each way for the indices to be out of range: one at either end, or all of a grid's together. */
        final List<String> rangeTests = new ArrayList<>();
        private final TreePath condition;

        GuardFinder(TreePath condition) {
            this.condition = condition;
        }

        @Override
        public Void scan(Tree part, Void none) {
            if (part instanceof MemberSelectTree select) {
                receivers.add(owner(condition, select));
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
            TypeMirror type = type(TreePath.getPath(condition, index));
            if (type != null && type.getKind() == TypeKind.INT) {
                guards.put(index + " >= 0", 0.4);
                rangeTests.add(index + " < 0");
                for (String size : scope.sizes(type)) {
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

    /** Every test in scope, weighted by whether it is about something that a condition or its statement uses. */
    private Map<String, Double> extraTests(List<Scope.Value> receivers, String statement) {
        Map<String, Double> tests = new LinkedHashMap<>();
        for (Scope.Value receiver : receivers) {
            scope.tests(receiver).forEach(test -> tests.put(test, 0.4));
        }
        for (String test : scope.tests()) {
            tests.putIfAbsent(test, statement.contains(subject(test)) ? 0.3 : 0.1);
        }
        return tests;
    }

    private void suggestForStatement(StatementTree statement, Tree parent) {
        String text = statement.toString();
        if (returnType == null || text.startsWith("super(") || text.startsWith("this(")) {
            return;
        }
        // A local variable that hides a field may have been meant as an assignment to that field.
        if (statement instanceof VariableTree variable && variable.getInitializer() != null
                && scope.hasField(variable.getName())) {
            add(start(variable), start(variable.getInitializer()), 1, variable.getName() + " = ");
        }
        List<String> tests = new ArrayList<>(scope.tests());
        for (Scope.Value variable : scope.variables()) {
            if (!variable.type().getKind().isPrimitive()) {
                tests.add(variable.text() + " == null");
            }
        }
        if (statement instanceof ExpressionStatementTree plain) {
            suggestUsingResult(plain);
            suggestRenaming(plain);
            if (text.startsWith("System.exit(")) {
                exits().forEach(exit -> replace(statement, 0.9, exit));
            }

            for (String test : tests) {
                double weight = text.contains(subject(test)) ? 0.1 : 0.04;
                replace(statement, weight, "if (" + test + ") { " + text + " }");
                replace(statement, weight, "if (" + negated(test) + ") { " + text + " }");
            }
        }
        if (parent instanceof BlockTree block) {
            int index = block.getStatements().indexOf(statement);
            String previous = index > 0 ? block.getStatements().get(index - 1).toString() : "";
            String near = text.lines().findFirst().orElse("") + previous;
            suggestMissingStatement(start(statement), statement == last(block) && endsInJump(block), near);
            suggestEarlyExits(start(statement), tests, near);
            suggestRangeTests(statement);
        } else if (parent instanceof CaseTree choice && choice.getCaseKind() == CaseTree.CaseKind.STATEMENT) {
            String wholeSwitch = getCurrentPath().getParentPath().getLeaf().toString();
            suggestMissingStatement(start(statement), statement.getKind() == Tree.Kind.BREAK, wholeSwitch);
        }
    }

    /** Suggests another variable for one that is named several times, as in a line that was pasted and not adapted. */
    private void suggestRenaming(Tree tree) {
        String text = tree.toString();
        for (Scope.Value variable : scope.variables()) {
            Matcher uses = Pattern.compile("(?<![\\w.\"])" + Pattern.quote(variable.text()) + "\\b").matcher(text);
            if (uses.results().count() > 1) {
                for (Scope.Value other : scope.variables(variable.type())) {
                    replace(tree, 0.5, uses.replaceAll(Matcher.quoteReplacement(other.text())));
                }
            }
        }
    }

    /** Suggests leaving before a statement, if an index that it uses is out of range. */
    private void suggestRangeTests(StatementTree statement) {
        Tree guarded = Outliner.condition(statement);
        if (guarded == null && (statement instanceof VariableTree || statement instanceof ExpressionStatementTree)) {
            guarded = statement;
        }
        if (guarded == null) {
            return;
        }
        TreePath path = TreePath.getPath(getCurrentPath(), guarded);
        GuardFinder finder = new GuardFinder(path);
        finder.scan(path, null);
        for (String test : finder.rangeTests) {
            exits().forEach(exit -> add(start(statement), start(statement), 0.25, "if (" + test + ") " + exit + " "));
        }
    }

    /** If a statement is a call whose result is dropped, suggests testing, returning or storing that result. */
    private void suggestUsingResult(ExpressionStatementTree statement) {
        TypeMirror type = type(TreePath.getPath(getCurrentPath(), statement.getExpression()));
        if (!(statement.getExpression() instanceof MethodInvocationTree call)
                || type == null || type.getKind() == TypeKind.VOID) {
            return;
        }
        if (type.getKind() == TypeKind.BOOLEAN) {
            exits().forEach(exit -> replace(statement, 0.8, "if (" + call + ") " + exit));
        }
        if (scope.isSame(type, returnType)) {
            replace(statement, 0.8, "return " + call + ";");
        }
        scope.variables(type).forEach(variable -> replace(statement, 0.6, variable.text() + " = " + call + ";"));
    }

    /** Suggests leaving the method or the loop at a position, if one of the tests holds or fails. */
    private void suggestEarlyExits(long at, List<String> tests, String near) {
        for (String test : tests) {
            double weight = near.contains(subject(test)) ? 0.1 : 0.03;
            for (String exit : exits()) {
                add(at, at, weight, "if (" + test + ") " + exit + " ");
                add(at, at, weight / 2, "if (" + negated(test) + ") " + exit + " ");
            }
        }
    }

    /**
     * Suggests the statements that may be missing at a position. One is likelier at the end of a block, and when it is
     * about a variable that the code near it uses.
     */
    private void suggestMissingStatement(long at, boolean isAtEnd, String near) {
        double positionFactor = isAtEnd ? 1 : 0.55;
        scope.actions().forEach((action, weight) -> {
            double nearness = near.contains(action.split("[. (+-]")[0]) ? 1.5 : 1;
            add(at, at, weight * positionFactor * nearness, action + " ");
        });
        if (isAtEnd) {
            exits().forEach(exit -> add(at, at, 0.25, exit + " "));
        }
    }

    /** The statements that leave the current method, or a turn of the current loop. */
    private List<String> exits() {
        List<String> exits = new ArrayList<>();
        if (returnType.getKind() == TypeKind.VOID) {
            exits.add("return;");
        } else if (returnType.getKind() == TypeKind.BOOLEAN) {
            exits.addAll(List.of("return true;", "return false;"));
        } else if (!returnType.getKind().isPrimitive()) {
            exits.add("return null;");
        }
        if (isInLoop()) {
            exits.addAll(List.of("break;", "continue;"));
        }
        return exits;
    }

    private boolean isInLoop() {
        for (Tree enclosing : getCurrentPath()) {
            if (enclosing instanceof MethodTree) {
                return false;
            }
            if (enclosing.getKind().name().endsWith("LOOP")) {
                return true;
            }
        }
        return false;
    }

    /** The variable that a test is about: "stack" for "stack.isEmpty()" or "stack == null". */
    private static String subject(String test) {
        return test.split("[. ]")[0];
    }

    private static String negated(String test) {
        for (Map.Entry<String, String> operator : OPPOSITES) {
            if (test.contains(operator.getKey())) {
                return test.replace(operator.getKey(), operator.getValue());
            }
        }
        return "!" + test;
    }

    /** The value before the dot of a selection that lies within path. */
    private Scope.Value owner(TreePath path, MemberSelectTree select) {
        return new Scope.Value(select.getExpression().toString(), type(TreePath.getPath(path, select.getExpression())));
    }

    private static StatementTree last(BlockTree block) {
        return block.getStatements().get(block.getStatements().size() - 1);
    }

    private static boolean endsInJump(BlockTree block) {
        return !block.getStatements().isEmpty() && last(block).getKind().name().matches("RETURN|THROW|BREAK|CONTINUE");
    }

    private TypeMirror type(TreePath path) {
        return path == null ? null : trees.getTypeMirror(path);
    }

    private long start(Tree tree) {
        return trees.getSourcePositions().getStartPosition(unit, tree);
    }

    private long end(Tree tree) {
        return trees.getSourcePositions().getEndPosition(unit, tree);
    }

    private void replaceWithEach(Tree tree, double weight, List<Scope.Value> values) {
        values.forEach(value -> replace(tree, weight, value.text()));
    }

    private void replace(Tree tree, double weight, String text) {
        add(start(tree), end(tree), weight, text);
    }

    private void add(long start, long end, double weight, String text) {
        if (text.length() < TOO_LONG && text.indexOf('\n') < 0) {
            lines.append("suggestion ").append(start).append(' ').append(end).append(' ')
                    .append(Math.round(weight * 1000)).append(' ').append(text).append('\n');
        }
    }
}
