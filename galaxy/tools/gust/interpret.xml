<tool id="gust_interpret" name="GUST interpret" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>the drivers by mutation, tumour and group</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" image="gust-interpret"/>
    <version_command>gust-interpret --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        gust-interpret
            --genes '$genes'
            --mutations '$mutations'
            --tumours '$tumours'
            --set-aside '$set_aside'
            @ATLAS@
            @THREADS@
            --out out
    ]]></command>
    <inputs>
        <expand macro="step_table" table="genes" tool="predict"/>
        <expand macro="step_table" table="mutations" tool="annotate"/>
        <expand macro="step_table" table="tumours" tool="annotate"/>
        <param argument="--set-aside" type="data" format="tabular" label="Table of calls set aside" help="From GUST annotate. It has what the tumours of one individual share."/>
        <expand macro="atlas_as_annotated"/>
    </inputs>
    <outputs>
        <expand macro="table" name="driver_mutations" label="driver mutations" columns="@DRIVER_MUTATIONS_COLUMNS@"/>
        <expand macro="table" name="tumour_drivers" label="drivers by tumour" columns="@TUMOUR_DRIVERS_COLUMNS@"/>
        <expand macro="table" name="associations" label="drivers against the sample sheet" columns="@ASSOCIATIONS_COLUMNS@"/>
        <expand macro="table" name="pairs" label="pairs of drivers" columns="@PAIRS_COLUMNS@"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="genes" value="genes.tsv" ftype="tabular"/>
            <param name="mutations" value="mutations.tsv" ftype="tabular"/>
            <param name="tumours" value="tumours.tsv" ftype="tabular"/>
            <param name="set_aside" value="set_aside.tsv" ftype="tabular"/>
            <expand macro="output_has" name="driver_mutations" pattern="\tONC1\tp\.\w+\t(1\.0|0\.9)"/>
            <expand macro="output_has" name="tumour_drivers" pattern="\nsimulated_\d+\t.*ONC1 p\."/>
            <expand macro="output_has" name="associations" pattern="\nstrain\tONC1\t"/>
            <expand macro="output_has" name="pairs" pattern="\n(ONC1\tSUP1|SUP1\tONC1)\t"/>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="genes" value="other_genes.tsv" ftype="tabular"/>
            <param name="mutations" value="mutations.tsv" ftype="tabular"/>
            <param name="tumours" value="tumours.tsv" ftype="tabular"/>
            <param name="set_aside" value="set_aside.tsv" ftype="tabular"/>
            <assert_stderr>
                <has_text text="different runs"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It traces a cohort's drivers to its mutations and tumours. It then tests whether each driver goes with
a column of the sample sheet that *GUST annotate* was given, and whether two drivers exclude each other
or occur together. Tumours are compared only with those that have about as many mutations.

The four tables must be of one cohort. Next is *GUST report*.

A tumour without a driver here may have one that GUST cannot see, such as an amplification. Clonality
is from allele fractions alone, without copy numbers. Under the papers' method *p_driver* is empty, and
every protein-altering mutation of a driver counts.

**Driver mutations**

@DRIVER_MUTATIONS_HELP@

**Drivers by tumour**

@TUMOUR_DRIVERS_HELP@

**Drivers against the sample sheet**

@ASSOCIATIONS_HELP@

**Pairs of drivers**

@PAIRS_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
