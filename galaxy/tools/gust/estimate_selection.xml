<tool id="gust_estimate_selection" name="GUST estimate selection" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>on each gene's missense and truncating mutations</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" image="gust-estimate-selection"/>
    <version_command>gust-estimate-selection --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        gust-estimate-selection
            --mutations '$mutations'
            --sites '$sites'
            @THREADS@
            --out out/selection.tsv
    ]]></command>
    <inputs>
        <expand macro="step_table" table="mutations" tool="annotate"/>
        <expand macro="step_table" table="sites" tool="annotate"/>
    </inputs>
    <outputs>
        <expand macro="table" name="selection" label="selection" columns="@SELECTION_COLUMNS@"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="mutations" value="mutations.tsv" ftype="tabular"/>
            <param name="sites" value="sites.tsv" ftype="tabular"/>
            <expand macro="output_has" name="selection" pattern="\nONC1\t(\S*\t){9}[1-5]\."/>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="mutations" value="sites.tsv" ftype="tabular"/>
            <param name="sites" value="sites.tsv" ftype="tabular"/>
            <assert_stderr>
                <has_text text="is not a mutations table"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Silent mutations show how often a gene mutates by chance. This step compares them with the gene's
missense mutations (*log_omega*) and its truncating ones (*log_phi*). Zero is neutral, and a value
above zero means that tumours favour such mutations. With few mutations the estimate is uncertain, so
read its interval too.

Both tables must come from one run of *GUST annotate*. Next is *GUST featurize*.

**Output**

@SELECTION_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
