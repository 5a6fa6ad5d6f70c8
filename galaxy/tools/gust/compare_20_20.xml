<tool id="gust_compare_20_20" name="GUST compare with 20/20" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>to see the classic rule beside the calls</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" image="gust-compare-20-20"/>
    <version_command>gust-compare-20-20 --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        gust-compare-20-20
            --genes '$genes'
            --mutations '$mutations'
            @THREADS@
            --out out
    ]]></command>
    <inputs>
        <expand macro="step_table" table="genes" tool="predict"/>
        <expand macro="step_table" table="mutations" tool="annotate"/>
    </inputs>
    <outputs>
        <expand macro="table" name="rule_20_20" label="rule and call by gene" columns="@RULE_20_20_COLUMNS@"/>
        <expand macro="table" name="agreement_20_20" label="agreement" columns="@AGREEMENT_20_20_COLUMNS@"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="genes" value="genes.tsv" ftype="tabular"/>
            <param name="mutations" value="mutations.tsv" ftype="tabular"/>
            <expand macro="output_has" name="rule_20_20" pattern="\nONC1\t\S+\tOG\tOG\ttrue"/>
            <expand macro="output_has" name="agreement_20_20" pattern="\nTSG\t0\t[1-9]"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

By the 20/20 rule, a gene is a tumour suppressor when over 20% of its mutations truncate the protein,
and an oncogene when over 20% are missense at recurrent residues. This tool puts that answer beside
GUST's. The rule ignores how many mutations chance would give, so it names many genes that have only
one or two.

**Rule and call by gene**

@RULE_20_20_HELP@

**Agreement**

@AGREEMENT_20_20_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
